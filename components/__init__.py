"""The components that ship with Codelantern: shared layers, and a folder for each study."""
