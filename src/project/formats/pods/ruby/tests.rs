//! The evaluator against small scripts whose results Ruby's documentation gives.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Host, Invocation, Outcome, Ruby, Skipped, Value};

/// A host with no methods and no files. It keeps the first line of what is passed over.
#[derive(Default)]
struct Bare(Vec<String>);

impl Host for Bare {
    fn call(_: &mut Ruby<Self>, _: &Invocation<'_>) -> Outcome<Option<Value>> {
        Ok(None)
    }

    fn defines(&self, _: &str) -> bool {
        false
    }

    fn read(&self, _: &Path) -> Option<String> {
        None
    }

    fn replaces(&self, _: &Path) -> bool {
        false
    }

    fn pass_over(&mut self, skipped: Skipped<'_>) {
        self.0.extend(skipped.code.lines().next().map(|line| line.trim().to_owned()));
    }
}

/// The result, with `?` for what is not known, and what was passed over.
fn run(text: &str) -> Result<(Json, Vec<String>), String> {
    let evaluate = || {
        let mut ruby = Ruby::new(Bare::default());
        let value = ruby.run(Path::new("/absent/ios/Podfile"), text)?;
        let json = ruby.heap.export(value).to_string().replace(super::HOLE, "?");
        Ok((serde_json::from_str(&json).unwrap(), ruby.host.0))
    };
    // The driver's workers have large stacks too.
    let thread = std::thread::Builder::new().stack_size(16 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, evaluate).unwrap().join().unwrap())
}

fn assert_results(cases: &[(&str, Json)]) {
    for (text, expected) in cases {
        assert_eq!(run(text).map(|(value, _)| value).as_ref(), Ok(expected), "{text}");
        assert_eq!(run(&text.replace('\n', "\r\n")).map(|(value, _)| value).as_ref(), Ok(expected), "{text}");
    }
}

#[test]
fn literals_are_read_in_every_spelling() {
    assert_results(&[
        (r##"x = 'b'; "a#{x + "c#{1 + 1}"}" 'd' # it's"##, json!("abc2d")),
        (
            "[%w[a b], %i(c), %(d(e)), %q{#{f}}, :g, :\"h i\"]",
            json!([["a", "b"], ["c"], "d(e)", "#{f}", "g", "h i"]),
        ),
        ("x = [<<~A.strip, <<-'B']\n  end of \"it\n  A\n#{b}\nB\nx", json!(["end of \"it", "#{b}\n"])),
        ("{ a: 1, 'b' => 2, \"c\": 3, **{ d: nil },\n}", json!({"a": "1", "b": "2", "c": "3", "d": null})),
        ("=begin\n'\n=end\n[1]\n  # next\n  .length\n__END__\n'", json!("1")),
    ]);
}

#[test]
fn control_flow_and_methods_work_as_in_ruby() {
    assert_results(&[
        (
            "def f(a, b = 2, *c, d: 4, **e) [a, b, c, d, e] end\nf 1, d: 5, g: 6",
            json!(["1", "2", [], "5", {"g": "6"}]),
        ),
        ("def f\n  [1, 2].each { |n| return yield(n) if n > 1 }\nend\nf do |n| n * 3 end", json!("6")),
        ("module M\n  K = 'k'\n  def self.f() = g\n  def g; K end\nend\nM::f + M::K", json!("kk")),
        ("$o = Object.new\ndef $o.f() g end\ndef $o.g; 1 end\n$o.f", json!("1")),
        ("n = 0\nloop do\n  break n if (n += 1) > 2\nend", json!("3")),
        ("a, = 'x.y'.split('.'); b, *c = 1, 2; [a.+('z'), b, c]", json!(["xz", "1", ["2"]])),
        ("case '0.76.1'.split('.')[1].to_i\nwhen 0..72, 75 then 'old'\nelse 'new'\nend", json!("new")),
        ("x = JSON.parse(File.read('absent')) rescue { 'a' => 1 }\nx['a']", json!("1")),
        (
            "x = 1 if false\n$y ||= 2\n[x, defined?($y), defined?($z), defined? absent]",
            json!([null, true, null, null]),
        ),
        (
            "ENV['A'] ||= nil\nENV['B'] = '1'\n[ENV.key?('A'), ENV.fetch('A', 'd'), ENV['B']&.to_i]",
            json!([false, "d", "1"]),
        ),
        ("n = 0\nn += 1 until n == 3\nfor i in [4] do n += i end\nf = ->(m) { n + m }\nf.(1)", json!("8")),
    ]);
}

#[test]
fn the_library_changes_values_in_place_where_ruby_does() {
    assert_results(&[
        ("a = 'x'; b = a; c = a.dup; a << 'y'; [b, c]", json!(["xy", "x"])),
        ("a = %w[b a b]; a << 'c'; a.uniq!; (a - ['a']).map(&:upcase).join('/')", json!("B/C")),
        ("{ a: 1, b: 2 }.merge(c: 3).reject { |k, _| k == :b }.keys", json!(["a", "c"])),
        ("'v1.2'.gsub(/v|\"/, '').match(/(\\d)\\.(\\d)/)[2]", json!("2")),
        ("Gem::Version.new('0.9') < Gem::Version.new('0.72.1')", json!(true)),
        ("File.expand_path('../a', File.dirname(__FILE__))", json!("/absent/a")),
        ("(Pathname.new(__dir__) + '../b').relative_path_from(Pathname.new('/absent')).to_s", json!("b")),
    ]);
}

#[test]
fn what_only_running_would_tell_stays_unknown() {
    let text = "x = \"-DA -DB=#{`date`}\"\nif system('a') then x = 'taken' end\nraise 'no' unless Remote.ok?\nhelper 1\n[x, x == '']";
    let (value, passed_over) = run(text).unwrap();
    assert_eq!(value, json!(["-DA -DB=?", "?"]));
    assert_eq!(
        passed_over,
        ["if system('a') then x = 'taken' end", "raise 'no' unless Remote.ok?", "helper 1"]
    );
}

#[test]
fn a_syntax_error_names_its_line() {
    assert_eq!(run("a = 1\nb = )").unwrap_err(), "the Ruby on line 2 is not understood");
    assert_eq!(run("a do\n").unwrap_err(), "it ends inside a block");
}

#[test]
fn runaway_input_is_refused() {
    for text in [
        format!("a = 'x'\n{}", "a = a + a\n".repeat(60)),
        format!("a = ['x']\n{}a.flatten", "a = [a, a]\n".repeat(60)),
        format!("a = {}", "[".repeat(200_000)),
        format!("a = 1{}", " + 1".repeat(20_000)),
        "a do\n".repeat(20_000),
        "def a() a end\na".to_owned(),
        "a = []\na << a\na.join".to_owned(),
        "(0..9999999999).each {}".to_owned(),
        "1 while true".to_owned(),
        "loop".to_owned(),
    ] {
        assert!(run(&text).unwrap_err().contains("limit"), "{}", &text[..text.len().min(40)]);
    }
}

#[test]
fn a_script_that_is_cut_short_is_evaluated_or_refused() {
    const SAMPLE: &str = r##"
base = "Kit/" # it's a comment
skip, rest = %w[a b], { a: 1, 'b' => [2, nil] }
skip << 'c' if ENV['X'] == nil || other
def shared(a, b: 2, &c)
  yield a[0..-2] unless b > 3
rescue => e
  <<-DOC.strip
    end of "#{e}
  DOC
end
class K; def self.x = 1; end
case base when 'a' then 1 else shared(base) { |x| "#{x}/#{K.x}".split('/').map(&:upcase) } end
rest.each do |k, (v, _)| File.join(__dir__, k ? base : v) end
"##;
    assert!(run(SAMPLE).is_ok());
    for cause in (0..SAMPLE.len()).filter_map(|length| run(&SAMPLE[..length]).err()) {
        assert!(cause.contains("ends inside") || cause.contains("on line"), "{cause}");
    }
}
