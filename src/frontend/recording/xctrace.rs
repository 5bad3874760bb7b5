//! The `time-profile` table that `xctrace export` writes.
//!
//! An element is spelled out once, with an `id`. Each later use is an empty element whose `ref` names it.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashMap;

use super::{symbol, weight};
use crate::model::{OrderedMap, Profile, Sample, SampledProcess, StackFrame};
use crate::source::last_component;

const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;
/// An export nests eight elements deep.
const MAX_DEPTH: usize = 64;
/// The index of the empty stack, which rows without one share.
const NO_STACK: usize = 0;

/// What an element stands for. Frames, stacks and processes are indexes into the profile.
#[derive(Clone)]
enum Value {
    Frame(usize),
    Stack(usize),
    Process(usize),
    Milliseconds(f64),
    Image(String),
    File(String),
    Other,
}

/// An element whose end has not been read yet.
struct OpenElement<'t> {
    tag: BytesStart<'t>,
    text: String,
    children: Vec<Value>,
}

#[derive(Default)]
struct Export {
    frames: Vec<StackFrame>,
    stacks: Vec<Vec<usize>>,
    /// The samples of each process, which is named as `Shop (512)`.
    processes: OrderedMap<String, Vec<Sample>>,
    by_id: FxHashMap<String, Value>,
    is_in_time_profile: bool,
    has_time_profile: bool,
}

pub fn parse(text: &str) -> Result<Profile, String> {
    let mut export = Export { stacks: vec![Vec::new()], ..Export::default() };
    let mut reader = Reader::from_str(text);
    export.read(&mut reader).map_err(|cause| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        let line = 1 + read.filter(|byte| *byte == b'\n').count();
        format!("is not a whole export of xctrace: at line {line}, {cause}")
    })?;
    if !export.has_time_profile {
        return Err("has no `time-profile` table".to_owned());
    }
    let processes = export.processes.into_iter().map(|(title, samples)| {
        let name = title.rsplit_once(" (").map_or(title.as_str(), |(name, _)| name);
        SampledProcess { name: name.to_owned(), samples }
    });
    Ok(Profile {
        frames: export.frames,
        stacks: export.stacks,
        processes: processes.filter(|process| !process.samples.is_empty()).collect(),
        ..Profile::default()
    })
}

impl Export {
    fn read(&mut self, reader: &mut Reader<&[u8]>) -> Result<(), String> {
        reader.config_mut().expand_empty_elements = true;
        let mut open = Vec::new();
        loop {
            match reader.read_event().map_err(|error| error.to_string())? {
                Event::Start(_) if open.len() == MAX_DEPTH => return Err("it nests too deeply".to_owned()),
                Event::Start(tag) => {
                    open.push(OpenElement { tag, text: String::new(), children: Vec::new() })
                }
                Event::Text(text) => {
                    if let Some(element) = open.last_mut() {
                        element.text.push_str(text.trim());
                    }
                }
                Event::End(_) => {
                    let value = self.close(&open.pop().ok_or("an element ends twice")?)?;
                    if let Some(parent) = open.last_mut().filter(|_| !matches!(value, Value::Other)) {
                        parent.children.push(value);
                    }
                }
                Event::Eof if open.is_empty() => return Ok(()),
                Event::Eof => return Err("it ends too early".to_owned()),
                _ => {}
            }
        }
    }

    fn close(&mut self, element: &OpenElement<'_>) -> Result<Value, String> {
        if let Some(id) = element.attribute("ref")? {
            let value = self.by_id.get(&id).cloned();
            return value.ok_or_else(|| format!("no earlier element has the id `{id}`"));
        }
        let value = self.value_of(element)?;
        if let Some(id) = element.attribute("id")? {
            self.by_id.insert(id, value.clone());
        }
        Ok(value)
    }

    fn value_of(&mut self, element: &OpenElement<'_>) -> Result<Value, String> {
        let name = || element.attribute("name").map(Option::unwrap_or_default);
        let first_child = || element.children.first().cloned().unwrap_or(Value::Other);
        Ok(match element.tag.name().0 {
            "schema" => {
                self.is_in_time_profile = name()? == "time-profile";
                self.has_time_profile |= self.is_in_time_profile;
                Value::Other
            }
            "row" if self.is_in_time_profile => {
                self.add_sample(&element.children)?;
                Value::Other
            }
            "weight" => {
                let nanoseconds = weight(&element.text).ok_or("a weight is not a number")?;
                Value::Milliseconds(nanoseconds / NANOSECONDS_PER_MILLISECOND)
            }
            "process" => Value::Process(self.process(element.attribute("fmt")?.unwrap_or_default())),
            "binary" => Value::Image(name()?),
            "path" => Value::File(last_component(&element.text).to_owned()),
            "thread" | "source" => first_child(),
            "frame" => self.add_frame(&name()?, &element.children),
            // An export without symbols has lists of addresses in place of frames.
            "text-addresses" => self.add_frame("", &[]),
            // Xcode 26 wraps a `backtrace` in a `tagged-backtrace`. Xcode 27 puts the frames right in it.
            "tagged-backtrace" if matches!(first_child(), Value::Stack(_)) => first_child(),
            "backtrace" | "tagged-backtrace" => self.add_stack(&element.children),
            _ => Value::Other,
        })
    }

    fn process(&mut self, title: String) -> usize {
        let entry = self.processes.entry(title);
        let index = entry.index();
        entry.or_default();
        index
    }

    fn add_frame(&mut self, name: &str, children: &[Value]) -> Value {
        let mut frame = StackFrame { symbol: symbol(name), ..StackFrame::default() };
        for child in children {
            match child {
                Value::Image(name) => frame.image = Some(name.clone()),
                Value::File(name) => frame.file = Some(name.clone()),
                _ => {}
            }
        }
        self.frames.push(frame);
        Value::Frame(self.frames.len() - 1)
    }

    /// An export lists the innermost frame first.
    fn add_stack(&mut self, children: &[Value]) -> Value {
        let frames = children.iter().rev().filter_map(|child| match child {
            Value::Frame(frame) => Some(*frame),
            _ => None,
        });
        self.stacks.push(frames.collect());
        Value::Stack(self.stacks.len() - 1)
    }

    fn add_sample(&mut self, columns: &[Value]) -> Result<(), String> {
        let (mut process, mut stack, mut milliseconds) = (None, NO_STACK, None);
        for column in columns {
            match *column {
                Value::Process(index) => process = Some(index),
                Value::Stack(index) => stack = index,
                Value::Milliseconds(weight) => milliseconds = Some(weight),
                _ => {}
            }
        }
        let process = process.unwrap_or_else(|| self.process(String::new()));
        match milliseconds {
            Some(milliseconds) => self.processes[process].push(Sample { stack, milliseconds }),
            None if stack == NO_STACK => {}
            None => return Err("a row has no weight".to_owned()),
        }
        Ok(())
    }
}

impl OpenElement<'_> {
    fn attribute(&self, name: &str) -> Result<Option<String>, String> {
        let attribute = self.tag.try_get_attribute(name).map_err(|error| error.to_string())?;
        let Some(attribute) = attribute else { return Ok(None) };
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
        Ok(Some(value.into_owned()))
    }
}
