use larkpilot_domain::content::{Body, Deliverable, Item, Layout, NodeShape};
use larkpilot_domain::draft::{Checked, Draft, Manuscript};
use larkpilot_domain::review::Fault;

use crate::{brief, check, corpus, frame, read};

pub const DOCUMENT: &str = r#"# 上线方案

**结论：**[11月22日](m4)上线，因为支付延期。[](m4)

## 预算

> 预算是[80万](m2)还是[60万](m3)，还没有定。

### 销售

| 月份 | 销售额 |
|---|---|
| 9月 | [248万元](s1.3) |
| 合计 | [683万元](s1.1-s1.3 "sum(销售额)") |

1. [陈晨](m6)做埋点
2. 按 a * b 计费

> [!TIP]
> 先定预算。
"#;
pub const DECK: &str = r#"# 上线方案
日期已定
- 上线 | [11月22日](m4)

## 9月最高 {chart: 销售}
> 销售额 | 逐月增长 | 9月最高
- 7月 | [210万元](s1.1)
- 9月 | [248万元](s1.3)
Notes: 讲增长。

## 两个节点 {timeline}
- [10月21日](m6) | 埋点
- [11月22日](m4) | 上线 | 支付延期

## 单位不同 {chart}
- 目标 | [25%](m5)
- 服务器 | [95万美元](m6)

## 分工 {table}
| 事项 | 负责人 | 截止 | 状态 |
|-|-|-|-|
| 埋点 | 陈晨 | [10月21日](m6) | 进行中 |

## 流程 {process}
```mermaid
flowchart TD
A["提测[](m4)"] --> B["上线"]
```
"#;
pub const DIAGRAM: &str = r#"# 上线

## 流程

```mermaid
flowchart LR
A["提测[](m4)"] --> B{"通过？"} -->|是| C["上线<br>[11月22日](m4)"]
B -- 否 --> A
C --> D["增收370万"] --> E(复盘)
```
"#;

#[test]
fn a_draft_says_itself_what_it_is() {
    assert_eq!(
        [DOCUMENT, DECK, DIAGRAM].map(|markdown| Draft::new(markdown).deliverable),
        Deliverable::ALL
    );
}

#[test]
fn a_document_keeps_its_own_title_and_form() {
    let Checked { content, problems, .. } = check(DOCUMENT);
    let bodies: Vec<_> = content
        .document
        .iter()
        .flat_map(|document| document.blocks())
        .map(|block| &block.body)
        .collect();
    assert_eq!((&*content.title, problems), ("上线方案", vec![]));
    assert!(matches!(
        bodies[..],
        [
            Body::Paragraph(_),
            Body::Callout(_),
            Body::Subheading(_),
            Body::Table { .. },
            Body::Steps(_),
            Body::Suggestion(_)
        ]
    ));
}

#[test]
fn slips_in_a_link_are_read_as_they_were_meant() {
    for link in [
        "[25%](m5, m4)",
        "[25%]（m5，m4）",
        "[**25%**](M5)",
        "25% [m5]",
        "25%【m4-m5】",
        "[25%](om_5)",
    ] {
        assert_eq!(read(&format!("目标{link}。")), ("目标25%。".into(), vec![]), "{link}");
    }
}

#[test]
fn what_a_model_says_around_its_draft_is_dropped() {
    let draft =
        Draft::in_reply(Deliverable::Document, "好的：\n```markdown\n# 题\n\n正文\n```\n希望有用")
            .unwrap();
    assert_eq!(draft.markdown, "# 题\n\n正文");
    for reply in ["", "抱歉，我做不到。", "{\"sections\": []}", "# 只有标题"] {
        assert_eq!(Draft::in_reply(Deliverable::Document, reply), None);
    }
}

#[test]
fn a_deck_has_the_slides_that_were_written_and_no_more() {
    let Checked { brief, content, problems, .. } = check(DECK);
    let slides = content.deck.unwrap().slides;
    let layouts: Vec<_> = slides.iter().map(|slide| slide.layout).collect();
    let cells =
        |item: &Item| Vec::from_iter(item.texts().into_iter().map(|text| text.plain(&brief)));
    assert_eq!(Vec::from_iter(problems.iter().map(|problem| problem.fault)), [Fault::Unsuited]);
    assert_eq!(
        layouts,
        [
            Layout::Cover,
            Layout::Chart,
            Layout::Timeline,
            Layout::Points,
            Layout::Table,
            Layout::Process
        ]
    );
    assert_eq!((&*slides[1].section, &*slides[1].notes.plain(&brief)), ("销售", "讲增长。"));
    assert_eq!(cells(&slides[2].items[1]), ["上线", "11月22日", "支付延期"]);
    assert_eq!(cells(&slides[4].items[0]), ["埋点", "陈晨", "10月21日", "进行中"]);
}

#[test]
fn a_diagram_closes_up_around_a_step_that_is_cut() {
    let Checked { brief, content, .. } = check(DIAGRAM);
    let diagram = &content.diagrams[0];
    let label =
        |id: &String| diagram.nodes.iter().find(|node| node.id == *id).unwrap().label.plain(&brief);
    let edges = diagram.edges.iter().map(|edge| {
        format!(
            "{}>{}{}",
            label(&edge.from),
            edge.label.clone().unwrap_or_default(),
            label(&edge.to)
        )
    });
    assert_eq!(
        edges.collect::<Vec<_>>(),
        ["提测>通过？", "通过？>是上线", "通过？>否提测", "上线>复盘"]
    );
    assert_eq!(
        (diagram.nodes[1].shape, &*diagram.nodes[2].detail.plain(&brief)),
        (NodeShape::Decision, "11月22日")
    );
}

#[test]
fn content_printed_as_a_draft_checks_to_the_same_content() {
    for markdown in [DOCUMENT, DECK] {
        let (first, corpus) = (check(markdown), corpus());
        let printed = Manuscript::of(&first.content, &first.brief, &corpus);
        let again = printed.clone().unchecked().check(&corpus, &first.brief, &first.content);
        assert_eq!(again.problems, []);
        assert_eq!(again.content, first.content, "{}", printed.listing());

        let afresh = Manuscript::new(&printed.drafts()).check(&corpus, &brief(), &frame());
        assert_eq!(afresh.problems, []);
    }
}
