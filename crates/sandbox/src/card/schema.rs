//! The properties of card JSON 2.0, by component.

use Rule::{Any, Flag, Int, List, Object, OneOf, Person, Pixels, Tagged, Text, Url};

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Any,
    Flag,
    /// Of at most so many characters.
    Text(usize),
    Int(i64, i64),
    OneOf(&'static str),
    /// One of the words, or up to four lengths in the range.
    Pixels(&'static str, i64, i64),
    Url,
    Person,
    /// The key of an uploaded image.
    Image,
    /// A component with one of these tags.
    Tagged(&'static str),
    Object(Properties),
    List(&'static Rule, usize),
}

/// Names that share a rule are set apart by spaces. One that ends in `!` is required.
pub(super) type Properties = &'static [(&'static str, Rule)];

pub(super) const CONTROLS: &str = "button input overflow select_static multi_select_static select_person \
    multi_select_person date_picker picker_time picker_datetime select_img checker";
pub(super) const CONTAINERS: &str = "column_set form collapsible_panel interactive_container";
const COMPONENTS: &str = "column_set form collapsible_panel interactive_container markdown div hr img \
    img_combination person person_list chart table button input overflow select_static multi_select_static \
    select_person multi_select_person date_picker picker_time picker_datetime select_img checker";

const MANY: usize = usize::MAX;
const STRING: Rule = Text(MANY);
const PLAIN: Rule = Tagged("plain_text");
const RICH: Rule = Tagged("plain_text lark_md");
const ICON: Rule = Tagged("standard_icon custom_icon");
const ELEMENTS: Rule = List(&Tagged(COMPONENTS), MANY);
const ACROSS: Rule = OneOf("left center right");
const DOWN: Rule = OneOf("top center bottom");
const PADDING: Rule = Pixels("", 0, 99);
const SPACING: Rule = Pixels("small medium large extra_large", 0, 99);
const LINKS: Properties = &[("url pc_url ios_url android_url", STRING)];
const BEHAVIORS: Rule = List(
    &Object(&[
        ("type!", OneOf("callback open_url")),
        ("value", Any),
        ("default_url", Url),
        ("pc_url ios_url android_url", STRING),
    ]),
    MANY,
);
const CHOICES: Rule = List(&Object(&[("text!", PLAIN), ("value!", STRING), ("icon", ICON)]), MANY);
const PEOPLE: Rule = List(&Object(&[("value!", Person)]), MANY);

const PLACED: Properties = &[("element_id", STRING), ("margin", Pixels("", -99, 99))];
const LAYOUT: Properties = &[
    ("direction", OneOf("vertical horizontal")),
    ("padding", PADDING),
    ("horizontal_spacing vertical_spacing", SPACING),
    ("horizontal_align", ACROSS),
    ("vertical_align", DOWN),
    ("elements", ELEMENTS),
];
const CONTROL: Properties = &[
    ("name", STRING),
    ("disabled", Flag),
    ("disabled_tips hover_tips", PLAIN),
    ("width", Pixels("default fill", 100, i64::MAX)),
    ("behaviors", BEHAVIORS),
    ("confirm", Object(&[("title! text!", PLAIN)])),
];
const FIELD: Properties = &[("required", Flag), ("placeholder", PLAIN)];
const PICKER: Properties = &[("type", OneOf("default text"))];
const WORDS: Properties = &[("content!", STRING), ("text_size", STRING), ("text_align", ACROSS)];

pub(super) const CARD: Properties = &[
    ("schema!", OneOf("2.0")),
    (
        "config",
        Object(&[
            (
                "update_multi enable_forward streaming_mode use_custom_translation enable_forward_interaction",
                Flag,
            ),
            ("width_mode", OneOf("default compact fill")),
            ("summary", Object(&[("content", STRING), ("i18n_content", Any)])),
            (
                "streaming_config",
                Object(&[
                    ("print_frequency_ms print_step", Any),
                    ("print_strategy", OneOf("fast delay")),
                ]),
            ),
            ("style", Object(&[("text_size color", Any)])),
            ("locales", List(&STRING, MANY)),
        ]),
    ),
    ("card_link", Object(LINKS)),
    (
        "header",
        Object(&[
            ("title! subtitle", RICH),
            (
                "template",
                OneOf(
                    "blue wathet turquoise green yellow orange red carmine violet purple indigo grey default",
                ),
            ),
            ("text_tag_list", List(&Tagged("text_tag"), 3)),
            ("i18n_text_tag_list", Any),
            ("icon", ICON),
            ("padding", PADDING),
        ]),
    ),
    ("body!", Object(LAYOUT)),
];

/// `None` for a component whose own properties the sandbox does not know.
pub(super) fn properties(tag: &str) -> Option<&'static [Properties]> {
    Some(match tag {
        "plain_text" | "lark_md" => &[
            WORDS,
            &[
                ("element_id text_color", STRING),
                ("lines", Int(1, i64::MAX)),
                ("i18n_content", Any),
            ],
        ],
        "standard_icon" => &[&[("token! color size", STRING)]],
        "custom_icon" => &[&[("img_key!", Rule::Image), ("size", STRING)]],
        "text_tag" => &[&[("text!", PLAIN), ("element_id color", STRING)]],
        "markdown" => &[PLACED, WORDS, &[("icon", ICON), ("i18n_content", Any)]],
        "hr" => &[PLACED],
        "div" => &[
            PLACED,
            &[
                ("text", RICH),
                ("icon", ICON),
                ("width", Pixels("fill auto", 16, 999)),
                ("fields", List(&Object(&[("is_short", Flag), ("text!", RICH)]), MANY)),
            ],
        ],
        "img" => &[
            PLACED,
            &[
                ("img_key!", Rule::Image),
                ("alt title", PLAIN),
                ("scale_type size corner_radius", STRING),
                ("transparent preview", Flag),
            ],
        ],
        "person" => &[
            PLACED,
            &[("user_id!", Person), ("size style", STRING), ("show_avatar show_name", Flag)],
        ],
        "person_list" => &[
            PLACED,
            &[
                ("persons!", List(&Object(&[("id!", Person)]), MANY)),
                ("size", STRING),
                ("lines", Int(1, i64::MAX)),
                ("show_avatar show_name drop_invalid_user_id", Flag),
                ("icon ud_icon", Any),
            ],
        ],
        "table" => &[
            PLACED,
            &[
                (
                    "columns!",
                    List(
                        &Object(&[
                            ("name! display_name width date_format", STRING),
                            (
                                "data_type",
                                OneOf("text lark_md number options persons date markdown"),
                            ),
                            ("horizontal_align", ACROSS),
                            ("vertical_align", DOWN),
                            ("format", Any),
                        ]),
                        50,
                    ),
                ),
                ("rows!", List(&Any, MANY)),
                ("page_size", Int(1, 10)),
                ("row_height", Pixels("low middle high auto", 32, 124)),
                ("row_max_height", Pixels("", 32, 999)),
                ("freeze_first_column", Flag),
                ("header_style", Any),
            ],
        ],
        "column_set" => &[
            PLACED,
            &[
                ("columns!", List(&Tagged("column"), MANY)),
                ("flex_mode", OneOf("none stretch flow bisect trisect")),
                ("horizontal_spacing", SPACING),
                ("horizontal_align", ACROSS),
                ("background_style", STRING),
                ("action", Object(&[("multi_url", Object(LINKS))])),
            ],
        ],
        "column" => &[
            PLACED,
            LAYOUT,
            &[
                ("width", Pixels("auto weighted", 16, 600)),
                ("weight", Int(1, 5)),
                ("background_style", STRING),
                ("action", Object(&[("multi_url", Object(LINKS))])),
            ],
        ],
        "form" => &[PLACED, LAYOUT, &[("name!", STRING)]],
        "collapsible_panel" => &[
            PLACED,
            LAYOUT,
            &[
                ("expanded", Flag),
                ("background_color", STRING),
                ("border", Object(&[("color corner_radius", STRING)])),
                (
                    "header!",
                    Object(&[
                        ("title", Tagged("plain_text markdown")),
                        ("background_color", STRING),
                        ("width", OneOf("fill auto auto_when_fold")),
                        ("vertical_align", DOWN),
                        ("padding", PADDING),
                        ("icon", ICON),
                        ("icon_position", OneOf("left right follow_text")),
                        ("icon_expanded_angle", Int(-180, 180)),
                    ]),
                ),
            ],
        ],
        "interactive_container" => &[
            PLACED,
            LAYOUT,
            &[
                ("width height background_style border_color corner_radius", STRING),
                ("has_border disabled", Flag),
                ("behaviors", BEHAVIORS),
                ("hover_tips disabled_tips", PLAIN),
                ("confirm", Any),
            ],
        ],
        "button" => &[
            PLACED,
            CONTROL,
            &[
                ("text", PLAIN),
                ("icon", ICON),
                (
                    "type",
                    OneOf(
                        "default primary danger text primary_text danger_text primary_filled danger_filled laser",
                    ),
                ),
                ("size", OneOf("tiny small medium large")),
                ("form_action_type", OneOf("submit reset")),
            ],
        ],
        "input" => &[
            PLACED,
            CONTROL,
            FIELD,
            &[
                ("default_value", Text(1000)),
                ("label", PLAIN),
                ("label_position", OneOf("top left")),
                ("input_type", OneOf("text multiline_text password")),
                ("rows max_rows", Int(1, i64::MAX)),
                ("auto_resize show_icon", Flag),
                ("max_length", Int(1, 1000)),
            ],
        ],
        "select_static" => &[
            PLACED,
            CONTROL,
            FIELD,
            PICKER,
            &[
                ("options", CHOICES),
                ("initial_option", STRING),
                ("initial_index", Int(0, i64::MAX)),
            ],
        ],
        "multi_select_static" => &[
            PLACED,
            CONTROL,
            FIELD,
            PICKER,
            &[("options", CHOICES), ("selected_values", List(&STRING, MANY))],
        ],
        "select_person" => {
            &[PLACED, CONTROL, FIELD, PICKER, &[("options", PEOPLE), ("initial_option", Person)]]
        }
        "chart" => &[
            PLACED,
            &[
                ("aspect_ratio", OneOf("1:1 2:1 4:3 16:9")),
                ("chart_spec!", Any),
                ("color_theme height", STRING),
            ],
        ],
        "multi_select_person" => &[
            PLACED,
            CONTROL,
            FIELD,
            PICKER,
            &[("options", PEOPLE), ("selected_values", List(&Person, MANY))],
        ],
        _ => return None,
    })
}
