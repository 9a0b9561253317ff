use super::*;

const PLAIN: &str = r#"title = "Zoë"
seconds = 4.0
[[formation]]
id = "Rank"
slots = [{ id = 7, at = [0.0, -1.0], tags = ["Slot.Front"] }, { id = 9, at = [0.0, 1.0] }]
[[squad]]
name = "Bravo"
formations = ["Rank", "hollow_square"]
units = [{ name = "Åsa", at = [1.0, 2.0, 0.0] }, { name = "Bo" }]
[[event]]
at = 2.0
remove = "Åsa"
"#;

fn parse(bytes: &[u8]) -> Result<Scene, String> {
    let source = Source::decode("scene.toml".into(), bytes)?;
    Scene::parse(&source).map_err(|fault| source.describe(&fault))
}

/// All that a scene says, without where in the file it says it.
fn meaning(bytes: &[u8]) -> String {
    let printed = format!("{:#?}", parse(bytes).unwrap()).to_lowercase().replace("hollow square", "hollow_square");
    printed.lines().filter(|line| !line.contains("place:")).collect()
}

#[test]
fn scene_means_the_same_however_it_is_saved() {
    let marked = format!("\u{feff}{PLAIN}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let saved = [
        marked.clone().into_bytes(),
        PLAIN.replace('\n', "\r\n").into_bytes(),
        PLAIN.replace('\n', "\r").into_bytes(),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(PLAIN, u16::to_le_bytes),
        utf16(PLAIN, u16::to_be_bytes),
    ];
    for (index, bytes) in saved.iter().enumerate() {
        assert_eq!(meaning(bytes), meaning(PLAIN.as_bytes()), "variant {index}");
    }
}

#[test]
fn scene_means_the_same_however_it_is_typed() {
    let typed = [
        PLAIN.replace(".0", ""),
        PLAIN.replace("id = 7", "id = 7.0").replace("4.0", "\"4\""),
        PLAIN.to_uppercase(),
        PLAIN.replace("remove = \"Åsa\"", "Remove = \" åSA\"").replace("hollow_square", "Hollow Square"),
        PLAIN.replace("[[squad]]", "[squad]").replace("[\"Slot.Front\"]", "\"Slot.Front\""),
        format!("{PLAIN}[expect]\nanything = 'at all'"),
    ];
    for text in typed {
        assert_eq!(meaning(text.as_bytes()), meaning(PLAIN.as_bytes()), "{text}");
    }
}

#[test]
fn every_mistake_gets_its_line_and_cause() {
    let mistakes = [
        ("seconds = 4.0", "secnods = 4", "2: unknown key \"secnods\""),
        ("seconds = 4.0", "seconds = 4,5", "2: this is not TOML"),
        ("seconds = 4.0", "seconds = nan", "2: `seconds` must be from 0 to 86400"),
        ("seconds = 4.0", "seconds = 1e300", "2: `seconds` must be from 0 to 86400"),
        ("seconds = 4.0", "seconds = true", "2: `seconds` needs a number"),
        ("seconds = 4.0", "hz = 0", "2: `hz` must be from 1"),
        ("seconds = 4.0", "seconds = 86400\nhz = 1000", "2: 86400000 ticks of 2 bodies"),
        ("seconds = 4.0", "Title = 'again'", "1: `title` is given in two spellings"),
        ("seconds = 4.0", "walls = [1, 2, 3, 4]", "2: `walls` needs a list of boxes"),
        ("id = 9", "id = 7", "5: another slot of this formation has the id 7"),
        ("id = 9", "id = 9.5", "5: `id` must be a whole number"),
        ("[0.0, 1.0]", "[0.0]", "5: `at` needs [forward, right]"),
        ("id = \"Rank\"", "id = \"Rank\"\ncount = 3", "5: `count` is for a shape"),
        ("\"hollow_square\"", "\"hexagon\"", "8: `formations` names no formation: \"hexagon\"; the scene has \"Rank\""),
        ("formations = [\"Rank\", \"hollow_square\"]", "", "6: this `squad` needs `formations`"),
        ("[\"Rank\", ", "[", "3: no squad uses \"Rank\", while \"hollow_square\" is not declared"),
        ("name = \"Bravo\"", "route = [[0, 0], [1, 1, 0, 0]]", "7: `speed` must be from 0.001"),
        ("name = \"Bo\"", "name = \"Åsa\"", "9: another body is called \"Åsa\""),
        ("name = \"Bo\"", "count = 3", "9: `units` has 3 without an `at`"),
        ("name = \"Bo\"", "count = 99999999999", "9: `count` must be from 1 to 4096"),
        ("remove = \"Åsa\"", "remove = \"Asa\"", "12: `remove` names no body: \"Asa\"; the scene has \"Åsa\", \"Bo\""),
        ("remove = \"Åsa\"", "squad = \"Bravo\"", "10: an event needs"),
        ("at = 2.0\n", "", "10: this `event` needs `at`"),
        ("[[event]]", "[[follower]]\nleader = 'Bo'\n[[event]]", "11: `leader` names no body"),
    ];
    for (right, wrong, expected) in mistakes {
        let message = parse(PLAIN.replace(right, wrong).as_bytes()).unwrap_err();
        assert!(message.starts_with(&format!("scene.toml:{expected}")), "{wrong}: {message}");
    }
}

#[test]
fn another_encoding_is_named_with_its_line() {
    let message = parse(b"seconds = 4\ntitle = 'Zo\xeb'\n").unwrap_err();
    assert_eq!(message, "scene.toml:2: this is neither UTF-8 nor UTF-16; save the file as UTF-8");
    assert!(parse(b"").unwrap_err().contains("the scene is empty"));
}

#[test]
fn lookalike_characters_are_named() {
    assert!(parse("hz = 30\nseconds\u{a0}= 4".as_bytes()).unwrap_err().contains("the line has U+00A0"));
    assert!(parse("title = “Zoë”".as_bytes()).unwrap_err().contains("the line has U+201C"));
}

#[test]
fn shapes_fit_their_squad_and_units_are_numbered() {
    let scene = parse(b"[[squad]]\nformations = 'line'\nunits = 12\n[[event]]\nat = 5\nformation = 'ring'").unwrap();
    let shapes = scene.formations.iter().map(|formation| match &formation.layout {
        Layout::Shape(shape) => (SHAPES[shape.kind as usize], shape.count, shape.spacing),
        Layout::Slots(_) => ("", 0, 0.0),
    });
    assert_eq!(shapes.collect::<Vec<_>>(), [("line", 12, 1.5), ("ring", 12, 1.5)]);
    assert_eq!((&*scene.bodies[11].name, &scene.squads[0].formations[..]), ("squad-1-12", &[0, 1][..]));
    assert_eq!((scene.events[0].tick, scene.last_tick), (150, 450));
}
