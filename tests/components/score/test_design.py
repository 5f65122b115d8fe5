import pytest
from hypothesis import given
from hypothesis import strategies as st

from codelantern import ConfigError
from codelantern.components.score.design.metrics import Constructs, Dependencies
from codelantern.components.score.design.notations import read_diagram
from codelantern.components.score.items import Item
from codelantern.components.score.similarities import Exact, Stemming


def uml(*lines):
    return "\n".join(["@startuml", *lines, "@enduml"])


def facts(text):
    diagram = read_diagram(text)
    assert not diagram.unread
    links = [
        (k, diagram.name(a), diagram.name(b), label, way) for k, a, b, label, way in diagram.links
    ]
    members = [(kind, diagram.name(owner), name) for kind, owner, name in diagram.members]
    return diagram.form, sorted(diagram.nodes.values()), sorted(members), links


def scored(text, reference, similarity=None):
    item, similarity = Item(id="", group="", text=text, reference=reference), similarity or Exact()
    one, other = (
        metric(similarity).score_design([item])[0].values for metric in (Constructs, Dependencies)
    )
    return one | other


@pytest.mark.parametrize("header", ["@startuml\nclass A", "classDiagram"])
@pytest.mark.parametrize(
    ("line", "link"),
    [
        ("A <|-- B", "inheritance B A True"),
        ("A --|> B", "inheritance A B True"),
        ("A <|.. B", "realisation B A True"),
        ("A..|>B", "realisation A B True"),
        ('A "1" *-- "0..*" B : has', "composition A B True"),
        ("A --* B", "composition B A True"),
        ("A *--> B", "composition A B True"),
        ("A <--o B", "aggregation B A True"),
        ("A o-- B", "aggregation A B True"),
        ("A <.. B : uses", "dependency B A True"),
        ("A <-- B", "association B A True"),
        ("A -- B", "association A B False"),
        ("A <--> B", "association A B False"),
        ("A --order", "association A order False"),
    ],
)
def test_relations_read_alike_in_both_notations(header, line, link):
    ((kind, source, target, _, directed),) = facts(f"{header}\n{line}")[3]
    assert f"{kind} {source} {target} {directed}" == link


def test_an_accent_may_be_a_character_of_its_own():
    composed, apart = (
        f"@startuml\nShop <|-- Caf{accent}\n@enduml" for accent in ("\xe9", "e\u0301")
    )
    assert read_diagram(apart) == read_diagram(composed)
    assert not read_diagram(apart).unread


def test_a_class_diagram_is_the_same_in_both_notations():
    plant = """Here it is:
    ```plantuml
    @startuml
    skinparam class {
      BackgroundColor red
    }
    /' class Hidden
    '/
    package shop {
      abstract class "Sales Order" as O <<Entity>> #pink {
        - lines : Map<String, List<Line>> = new()
        --
        + {static} List<Line> find(int id)
        {abstract} total() : Money
      }
      class Rush<T extends Fee> extends O implements Billable
      enum State { OPEN, PAID }
    }
    ' O --> Comment
    note right of O
      O --> Nothing
    end note
    note "Remark" as N1
    N1 .. O
    O -[hidden]- Rush
    O -up-> shop.State
    Billable : bill()
    @enduml
    ```"""
    mermaid = """---
    title: Shop
    ---
    classDiagram
    direction LR
    %% O --> Comment
    class O["Sales Order"] {
      <<abstract>>
      -Map~String, List~Line~~ lines
      +find(int id) List~Line~$
      total()* Money
    }
    namespace shop {
      class Rush~T~
    }
    State : OPEN
    State : PAID
    <<interface>> Billable
    Billable : +bill()
    note for O "Remark"
    O <|-- Rush
    Rush ..|> Billable
    O --> State"""
    assert facts(plant) == facts(mermaid)
    assert [member[2] for member in facts(plant)[2]] == [
        "lines",
        "OPEN",
        "PAID",
        "bill",
        "find",
        "total",
    ]


def test_a_sequence_is_the_same_in_both_notations():
    plant = uml(
        *('actor "The User" as U', "database Store", "autonumber", "U -> Shop ++ : 1. buy(item)"),
        *("alt found", "Store <- Shop: look up", "return row", "else", "Shop -[#red]> Shop: log"),
        *("end", "note over U: waits", "== Later ==", "Shop -->> U: done"),
    )
    mermaid = """sequenceDiagram
    actor U as The User
    U->>+Shop: buy(it)
    alt found
    Shop-)Store: look up
    Store-->>Shop: row
    else
    Shop->>Shop: log
    end
    Note over U: waits
    Shop-->>-U: done"""
    assert facts(plant) == facts(mermaid)
    assert facts(plant)[3][2] == ("reply", "Store", "Shop", "row", True)


def test_use_cases_are_the_same_in_three_notations():
    plant = uml(
        *("left to right direction", "actor Guest", ":Head Clerk: as C", "rectangle Hotel {"),
        *('usecase "Book room" as B', "(Pay) as P", "}", "Guest -- B", "B ..> P : <<include>>"),
        *("B <. (Add meal) : extends", "C --|> Guest"),
    )
    beta = """usecase-beta
    actor Guest
    actor C("Head Clerk")@{ type: hollow }
    systemBoundary h["Hotel"]
    B("Book room")
    "Add meal"
    end
    Guest -- "include all" --> B
    B ..> : include Pay
    Add_meal ..> : extend B
    C --|> Guest"""
    chart = """graph LR
    Guest((Guest));
    subgraph Hotel
    B([Book room])
    P(Pay)
    M(["Add meal"])
    end
    Guest --- B -. include .-> P
    M -.->|«extend»| B
    C[Head Clerk] --|> Guest"""
    assert facts(plant) == facts(beta) == facts(chart)
    assert [link[0] for link in facts(plant)[3]] == [
        "association",
        "include",
        "extend",
        "inheritance",
    ]


def test_each_structural_fault_is_found():
    reference = uml(
        *("class Trails", "Trails --> Huts", "Huts --> Profiles", "Maps -- Trails"),
        *("Base <|-- Huts", "Api <|.. Trails", "Base <|-- Maps"),
    )
    generated = uml(
        *("class Trails", "Trails ..> Huts", "Profiles --> Huts", "Trails --> Maps"),
        *("Huts --> Trails", "Base --|> Huts", "Api <|-- Trails"),
    )
    assert scored(generated, reference)["faults"] == [
        ["missing dependencies", "Huts → Profiles"],
        ["misplaced dependencies", "Profiles → Huts"],
        ["misplaced dependencies", "Huts → Trails"],
        ["circular dependencies", "Trails, Huts"],
        ["wrong inheritance", "Base → Huts (inheritance)"],
        ["wrong inheritance", "Trails → Api (inheritance)"],
        ["missing inheritance", "Maps → Base"],
    ]


def test_constructs_are_counted_and_a_near_name_never_displaces_an_equal_one():
    reference = "classDiagram\nUserProfile : name\nUserProfile : save()\nProfile --> UserProfile"
    generated = "classDiagram\nUser : name\nuser_profile : name\nuser_profile : save"
    values = scored(generated, reference, Stemming())
    assert (values["precision"], values["recall"], values["class_f1"]) == (2 / 5, 2 / 5, 0.5)
    assert (values["method_recall"], values["method_precision"]) == (0, None)
    assert (
        scored(uml("A->B: x", "A->B: y", "A->B: z"), uml("A->B: z", "A->B: x", "A->B: y"))[
            "message_order"
        ]
        == 2 / 3
    )


def test_a_run_counts_what_it_cannot_read(score):
    good = uml("class A", "A --> B")
    files = {"true/t.puml": good, "out/a/t.md": good + "\nThanks", "out/b/t.txt": "I cannot draw."}
    files |= {"out/c/t.mmd": "classDiagram\nA --> B\nA ==> ?", "out/c/other.mmd": good}
    result = score("design", "data.path=out", "data.reference=true", files=files)
    assert [(record["model"], record["f1"]) for record in result.records] == [
        ("a", 1),
        ("b", 0),
        ("c", 1),
    ]
    assert result.metrics["skipped_diagram_line"] == result.metrics["skipped_no_reference"] == 1
    assert "form is in 1 answer." in result.report.read_text()
    with pytest.raises(ConfigError, match="is no class, sequence or use-case diagram"):
        score("design", "data.path=true/t.puml", "data.reference=out/b/t.txt")


def test_the_examples_are_read_whole(score):
    metrics = score("design").metrics
    assert metrics["readable"] == 1 > metrics["f1"] > metrics["unrelated_f1"]
    assert not [name for name in metrics if name.startswith("skipped")]


WORDS = 'class actor note as end return A B (u) :p: [c] "n" { } --> <|-- ..> -> ->> : () x ] ? &'
PIECES = st.sampled_from([*WORDS.split(), *"\n" * 5])


@given(
    st.sampled_from(["@startuml", "classDiagram", "sequenceDiagram", "graph LR", "usecase-beta"]),
    st.lists(PIECES, max_size=40),
)
def test_any_text_is_read_and_matches_itself(header, pieces):
    text = f"{header}\n{' '.join(pieces)}"
    values = scored(text, text)
    assert values["f1"] == (1 if read_diagram(text).form else None)
    assert values["missing_dependencies"] == values["wrong_inheritance"] == 0


def test_a_draft_in_a_models_reasoning_is_not_its_diagram(score):
    final = "@startuml\nclass Shop\n@enduml"
    draft = "<think>\n@startuml\nclass Draft\n@enduml\n</think>\n"
    files = {"said.md": draft + final, "true.puml": final}
    result = score("design", "data.path=said.md", "data.reference=true.puml", files=files)
    assert result.metrics["f1"] == 1
