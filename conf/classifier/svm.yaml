component: svm
