//! A hiring plan with wordy values and sparse slides.

use domain::content::{Body, Layout, Text};
use domain::facts::Kind;
use domain::language::Language;

use super::build::{NO_ITEMS, Sample, flow, table, texts};

pub fn sample() -> Sample {
    let mut s = Sample::new(
        Language::En,
        "Q1 hiring plan",
        "From 28 messages on Oct 12 · Made by LarkPilot",
    );
    facts(&mut s);
    deck(&mut s);
    let summary = Text::parse(
        "The budget is {f1}. The referral bonus is {f3}, up from {f2.was}. We don’t yet agree on location.",
    );
    s.section(
        "Summary",
        vec![Body::Paragraph(summary), Body::Bullets(texts("{f12.text}|{f13.text}"))],
    );
    s.section("Dates", vec![table("What|When", &["{f9.subject}|{f9}", "{f11.subject}|{f11}"])]);
    let interviews = s.flow_diagram("f14");
    s.section("Interview loop", vec![interviews]);
    s.flow_diagram("f15");
    s
}

fn facts(s: &mut Sample) {
    s.figure(
        "Annual budget|$940k|Felix Marrow|Finance signed off on $940k fully loaded",
        940e3,
        "USD",
    );
    s.figure(
        "Referral bonus|$1,500|Priya Raghunathan|Referral bonus stays at $1,500",
        1500.0,
        "USD",
    );
    s.figure("Referral bonus|$2,500|Priya Raghunathan|Let’s make it $2,500, nobody referred anyone last year", 2500.0, "USD");
    s.correct("nobody referred anyone last year");
    s.fact(
        Kind::Decision,
        "Work location|3 days in office|Felix Marrow|Backend should be 3 days in office",
    );
    s.fact(
        Kind::Decision,
        "Work location|fully remote|Łucja Nowak|We won’t fill these unless they’re fully remote",
    );
    s.dispute("Where will the backend hires work?", "Dana");
    s.figure("Backend engineers|4 backend|Felix Marrow|4 backend", 4.0, "people");
    s.figure("Customer support specialists|2 support|Felix Marrow|2 support", 2.0, "people");
    s.figure("Design|1 designer|Felix Marrow|1 designer", 1.0, "people");
    s.fact(Kind::Date, "Job descriptions due|Jan 20|Priya Raghunathan|JDs by Jan 20");
    s.fact(
        Kind::Date,
        "Postings live|next Wednesday|Priya Raghunathan|postings live next Wednesday",
    );
    s.fact(Kind::Date, "Offers signed|April 30|Dana|All offers signed by April 30");
    s.fact(
        Kind::Action,
        "Write the job descriptions for all three teams|JDs|Priya Raghunathan|I’ll write the JDs",
    )
    .due = Some("f9".into());
    s.fact(Kind::Risk, "Interviewer load|two interviewers|Felix Marrow|We only have two trained interviewers for system design");
    let steps = "Application review|Recruiter screen|Good fit?|Take-home exercise|Passed?|System design interview|Values interview|Debrief|Unanimous?|Reference checks|Offer|Accepted?|Onboarding|Rejection email";
    let mut links: Vec<_> = (0..12)
        .map(|at| (at, at + 1, if [2, 4, 8, 11].contains(&at) { "yes" } else { "" }))
        .collect();
    links.extend([(2, 13, "no"), (4, 13, "no"), (8, 5, "one more round"), (11, 0, "declined")]);
    s.fact(Kind::Process, "Interview loop|14 steps|Dana|Here is the loop").flow =
        flow(steps, &links);
    let mut system = flow(
        "Careers site|Referral form|Applicant tracker|Calendar|Payroll",
        &[(0, 2, ""), (1, 2, ""), (2, 3, "invites"), (2, 4, "on hire")],
    );
    system.iter_mut().for_each(|system| system.architecture = true);
    s.fact(Kind::Process, "Hiring tools|5 systems|Dana|Everything goes through the tracker").flow =
        system;
}

fn deck(s: &mut Sample) {
    let plan = "The plan";
    s.slide(
        Layout::Cover,
        "Plan",
        "Q1 hiring plan for engineering and support",
        "|Seven hires by {f11}, with the work location still open",
        NO_ITEMS,
    );
    let findings = [
        "Budget|{f1} is approved||f1",
        "Referrals|The bonus rises to {f3}|It was {f2.was}|f3",
        "Risk|{f13.text}||f13",
    ];
    s.slide(
        Layout::Summary,
        "Summary",
        "The budget is set; location is not",
        "Decision needed|Dana to settle the work location|Both views are kept.|f4 f5",
        &findings,
    );
    s.slide(
        Layout::Figures,
        plan,
        "{f1} pays for seven hires",
        "",
        &["|||f1", "Referral bonus||Was {f2.was}|f3", "Work location|||f4 f5"],
    );
    s.slide(
        Layout::Chart,
        plan,
        "Backend takes four of the seven roles",
        "Hires by team",
        &["|||f6", "|||f7", "|||f8"],
    );
    s.slide(
        Layout::Timeline,
        plan,
        "Offers are signed by {f11}",
        "",
        &["||Priya Raghunathan|f9", "|||f10", "||All seven roles|f11"],
    );
    s.slide(
        Layout::Process,
        plan,
        "A candidate passes three checks before an offer, and a split debrief adds a round",
        "|||f14",
        NO_ITEMS,
    );
    s.slide(Layout::Process, plan, "Everything goes through the tracker", "|||f15", NO_ITEMS);
    s.slide(
        Layout::Comparison,
        plan,
        "Two views on location",
        "|Dana decides.",
        &["Felix Marrow|||f4", "Łucja Nowak|||f5"],
    );
    s.slide(
        Layout::Actions,
        plan,
        "Three tasks",
        "",
        &["|{f12.subject}||f12", "|Train two more interviewers||f13", "|Book rooms"],
    );
    s.slide(
        Layout::Points,
        plan,
        "What we know",
        "",
        &["|{f13.text}||f13", "|{f1.text}||f1", "|{f3.text}||f3", "|{f11.text}||f11"],
    );
    s.slide(
        Layout::Points,
        plan,
        "One risk",
        "",
        &["|Only two people can run the design interview||f13"],
    );
    s.slide(
        Layout::Section,
        plan,
        "Seven hires in four months",
        "",
        &["Summary", "The plan", "Process", "People", "Risks", "Open questions"],
    );
    s.slide(
        Layout::Decisions,
        "Open",
        "Dana to decide",
        "|Where will the backend hires work?|Dana decides|f4 f5",
        NO_ITEMS,
    );
    s.slide(
        Layout::Decisions,
        "Open",
        "Two gaps",
        "",
        &[
            "Not in the chat|Who trains interviewers?|Ask Felix Marrow",
            "Not in the chat|When do the hires start?",
        ],
    );
    s.slide(
        Layout::Sources,
        "Sources",
        "Every claim has a message",
        "",
        &[1, 2, 3, 4, 5, 6, 9, 10, 12, 13].map(|n| format!("|||f{n}")),
    );
}
