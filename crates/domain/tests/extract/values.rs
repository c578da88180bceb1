use larkpilot_domain::facts::Kind;
use larkpilot_domain::language::values::scan;

use crate::NOW;

/// Each value as `typed=normalized unit`.
fn found(text: &str, kind: Kind) -> String {
    let values = scan(text, Some(NOW)).into_iter().map(|value| {
        assert_eq!(value.kind, kind, "{text}");
        let parts = [value.normalized, value.unit].map(Option::unwrap_or_default).join(" ");
        format!("{}={}", &text[value.span], parts.trim())
    });
    values.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(kind: Kind, cases: &[(&str, &str)]) {
    let found: Vec<_> = cases.iter().map(|(text, _)| found(text, kind)).collect();
    let wrong: Vec<_> = cases.iter().zip(&found).filter(|(case, found)| case.1 != *found).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn dates_resolve_against_the_message() {
    check(
        Kind::Date,
        &[
            ("下周三给我", "下周三=2026-10-21"),
            ("定在11月31日", "11月31日="),
            ("due February 30", "February 30="),
            ("下下周再说", "下下周=2026-10-26"),
            ("周五交", "周五=2026-10-16"),
            ("大后天", "大后天=2026-10-15"),
            ("月底前", "月底=2026-10-31"),
            ("下个月初", "下个月初=2026-11-01"),
            ("年底", "年底=2026-12-31"),
            ("3.15开展", "3.15=2027-03-15"),
            ("freeze 11/13", "11/13=2026-11-13"),
            ("6号发货", "6号=2026-11-06"),
            ("十一月二十二日", "十一月二十二日=2026-11-22"),
            ("１１月２２日", "１１月２２日=2026-11-22"),
            ("11 月 22 日（周日）", "11 月 22 日（周日）=2026-11-22"),
            ("2027-01-05", "2027-01-05=2027-01-05"),
            ("21:07开始", "21:07=2026-10-12T21:07"),
            ("明天下午三点半", "明天下午三点半=2026-10-13T15:30"),
            ("明晚8点", "明晚8点=2026-10-13T20:00"),
            ("by Nov 25", "Nov 25=2026-11-25"),
            ("the 3rd of March", "the 3rd of March=2027-03-03"),
            ("Friday, Oct 23 at 3pm", "Friday, Oct 23 at 3pm=2026-10-23T15:00"),
            ("next Friday", "next Friday=2026-10-23"),
            ("by end of month", "end of month=2026-10-31"),
            ("in 2 weeks", "in 2 weeks=2026-10-26"),
        ],
    );
}

#[test]
fn amounts_become_plain_decimals() {
    check(
        Kind::Amount,
        &[
            ("经费1.2w", "1.2w=12000"),
            ("八十万", "八十万=800000"),
            ("两万五", "两万五=25000"),
            ("4万2", "4万2=42000"),
            ("1.26亿元", "1.26亿元=126000000 CNY"),
            ("￥12,000往返", "￥12,000=12000 CNY"),
            ("3块2一斤", "3块2一斤=3.2 CNY"),
            ("78.5k", "78.5k=78500"),
            ("$940k", "$940k=940000 USD"),
            ("£1.1m", "£1.1m=1100000 GBP"),
            ("$21.50/hr", "$21.50/hr=21.5 USD"),
            ("3-5万", "3-5万="),
        ],
    );
}

#[test]
fn metrics_keep_their_unit() {
    check(
        Kind::Metric,
        &[
            ("不良率3.8%", "3.8%=3.8 %"),
            ("百分之二十", "百分之二十=20 %"),
            ("首批24家", "24家=24 家"),
            ("一共47分钟", "47分钟=47 分钟"),
            ("一个半月", "一个半月=1.5 个月"),
            ("满60减15", "满60减15="),
            ("120 new users", "120 new users=120 new users"),
            ("评分4.5", "4.5=4.5"),
        ],
    );
}

#[test]
fn names_codes_and_placeholders_are_no_values() {
    let texts =
        ["[phone-1]", "v3.8.2", "W2-318", "Q3", "3号温室", "第3版", "千万别忘", "快一点", "下半年"];
    for text in texts {
        assert_eq!(scan(text, Some(NOW)), [], "{text}");
    }
}

#[test]
fn without_a_time_only_full_dates_resolve() {
    let normalized = |text| scan(text, None).remove(0).normalized;
    assert_eq!(normalized("下周三"), None);
    assert_eq!(normalized("2026年11月22日").as_deref(), Some("2026-11-22"));
}
