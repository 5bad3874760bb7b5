//! Reads the text of a lock, and refuses all that `write` would not have written.

use clap::ValueEnum;

use super::lines::{self, Line, Mistake};
use super::write::TARGET_KINDS;
use super::{HEADER, VERSION};
use crate::catalog::ApiKind;
use crate::model::{
    Dependency, DependencyKind, InitializerKind, Lock, LockedAction, LockedBody, LockedDependency,
    LockedHolder, LockedImage, LockedInitializer, LockedMethod, LockedObject, LockedProgram, LockedStep,
    LockedTarget, MAX_LOCKED_COUNT, Name, NamedMethod, NonLazy, Platform, Severity, Side, SwiftClass, Types,
};

#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error("is not a lock: it does not start with `{HEADER}`")]
    OtherKind,
    #[error("has version {0}, and this loadlint reads version {VERSION}")]
    OtherVersion(String),
    #[error("is corrupt: {0}")]
    Corrupt(#[from] Mistake),
    #[error("is corrupt: it is cut short")]
    CutShort,
}

pub fn parse(text: &str) -> Result<Lock, ParseError> {
    // The version comes first, since another version may have another syntax.
    let first_line = text.lines().next().unwrap_or_default();
    let version = first_line.strip_prefix(HEADER).ok_or(ParseError::OtherKind)?.trim();
    if version != VERSION {
        return Err(ParseError::OtherVersion(version.to_owned()));
    }
    let lines = lines::parse(text)?;
    let [_, content @ .., last] = &lines[..] else { return Err(ParseError::CutShort) };
    if last.keyword() != "end" {
        return Err(ParseError::CutShort);
    }
    let mut lock = Lock::default();
    for line in content {
        match line.keyword() {
            "configuration" => lock.configuration = line.word(1)?.to_owned(),
            "program" => lock.programs.push(program(line)?),
            "no-code" => lock.without_code.push(identity(line)?),
            "dependency" => lock.dependencies.push(dependency(line)?),
            _ => line.unexpected()?,
        }
    }
    let programs = content.iter().filter(|line| line.keyword() == "program");
    for line in programs.flat_map(|line| &line.children).filter(|line| line.keyword() == "needs") {
        lock.entry(&identity(line)?).ok_or_else(|| line.mistake("names a dependency that has no entry"))?;
    }
    Ok(lock)
}

fn identity(line: &Line) -> Result<Dependency, Mistake> {
    let kind = line.word(2)?;
    let kind = line.valid(kind, DependencyKind::ALL.into_iter().find(|it| it.name() == kind))?;
    Ok(Dependency { version: line.word(3).ok().map(str::to_owned), ..Dependency::new(line.word(1)?, kind) })
}

fn program(line: &Line) -> Result<LockedProgram, Mistake> {
    let (name, platform) = (line.word(1)?.into(), line.word(2)?);
    let platform = line.valid(platform, Platform::from_str(platform, false).ok())?;
    let (mut needs, mut targets) = (Vec::new(), Vec::new());
    for child in &line.children {
        match child.keyword() {
            "needs" => needs.push(identity(child)?),
            "target" => {
                let link = |it: &Line| if it.keyword() == "links" { name_in(it) } else { it.unexpected() };
                targets.push((name_in(child)?, child.children.iter().map(link).collect::<Result<_, _>>()?));
            }
            _ => child.unexpected()?,
        }
    }
    Ok(LockedProgram { name, platform, is_test: line.has("test"), needs, targets })
}

fn name_in(line: &Line) -> Result<Name, Mistake> {
    line.word(1).map(Name::new)
}

fn dependency(line: &Line) -> Result<LockedDependency, Mistake> {
    let (mut unread, mut targets, mut shared_work) = (Vec::new(), Vec::new(), Vec::new());
    for child in &line.children {
        match child.keyword() {
            "unread" => unread.push((child.word(1)?.to_owned(), child.word(2)?.to_owned())),
            "target" => targets.push(target(child)?),
            "shared" => {
                match child.children.iter().find(|step| !["hazard", "counts"].contains(&step.keyword())) {
                    Some(step) => step.unexpected()?,
                    None => shared_work.push((name_in(child)?, body(child)?)),
                }
            }
            _ => child.unexpected()?,
        }
    }
    Ok(LockedDependency { dependency: identity(line)?, unread, targets, shared_work })
}

fn target(line: &Line) -> Result<LockedTarget, Mistake> {
    let kind = line.word(2)?;
    let (kind, _) = line.valid(kind, TARGET_KINDS.into_iter().find(|(_, name)| *name == kind))?;
    let (mut links, mut objects) = (Vec::new(), Vec::new());
    for child in &line.children {
        match child.keyword() {
            "links" => links.push(name_in(child)?),
            "object" => objects.push(object(child)?),
            _ => child.unexpected()?,
        }
    }
    let (is_in_package, is_order_known) = (line.has("package"), !line.has("order-assumed"));
    Ok(LockedTarget { key: name_in(line)?, kind, is_in_package, is_order_known, links, objects })
}

fn object(line: &Line) -> Result<LockedObject, Mistake> {
    let path = line.word(1)?;
    let mut object = LockedObject {
        path: line.valid(path, (!path.starts_with('/')).then(|| path.to_owned()))?,
        member: line.value("member").map(Name::new),
        has_source_names: line.has("source-names"),
        ..LockedObject::default()
    };
    for child in &line.children {
        let initializer = |kind| {
            Ok::<_, Mistake>(LockedInitializer {
                kind,
                name: name_in(child)?,
                may: child.has("may"),
                body: body(child)?,
            })
        };
        match child.keyword() {
            "image" => object.image = Some(image(child)?),
            "class" => object.classes.push(holder(child, child.word(1)?, child.value("super"))?),
            "category" => object.categories.push(holder(child, child.word(2)?, Some(child.word(1)?))?),
            "constructor" => object.initializers.push(initializer(InitializerKind::Constructor)?),
            "initializer" => object.initializers.push(initializer(InitializerKind::CxxGlobal)?),
            "sends" => object.sends.push(name_in(child)?),
            _ => child.unexpected()?,
        }
    }
    let is_in_range = |image: &LockedImage| {
        image.nonlazy_classes.iter().all(|position| *position < object.classes.len())
            && image.nonlazy_categories.iter().all(|position| *position < object.categories.len())
    };
    match object.image.as_ref().is_none_or(is_in_range) {
        true => Ok(object),
        false => Err(line.mistake("lists a non-lazy class or category that the object lacks")),
    }
}

fn image(line: &Line) -> Result<LockedImage, Mistake> {
    let mut image = LockedImage { name: name_in(line)?, ..LockedImage::default() };
    for child in &line.children {
        let positions =
            || child.rest().iter().map(|word| child.parsed(word)).collect::<Result<Vec<usize>, _>>();
        match child.keyword() {
            "loads" => image.loads.push(name_in(child)?),
            "nonlazy-classes" => image.nonlazy_classes = positions()?,
            "nonlazy-categories" => image.nonlazy_categories = positions()?,
            _ => child.unexpected()?,
        }
    }
    Ok(image)
}

fn holder(line: &Line, name: &str, base: Option<&str>) -> Result<LockedHolder, Mistake> {
    let reasons =
        [("load", NonLazy::Load), ("direct-load", NonLazy::DirectLoad), ("nonlazy", NonLazy::Attribute)];
    let mut holder = LockedHolder {
        name: name.into(),
        base: base.map(Name::new),
        source_name: line.value("source-name").map(Name::new),
        swift: line
            .has("swift")
            .then(|| SwiftClass { has_metadata_initializer: line.has("metadata-initializer") }),
        nonlazy: reasons.into_iter().find(|(flag, _)| line.has(flag)).map(|(_, reason)| reason),
        ..LockedHolder::default()
    };
    for child in &line.children {
        if child.keyword() == "others" {
            for word in child.rest() {
                holder.hashed_methods.push(child.valid(word, u32::from_str_radix(word, 16).ok())?);
            }
        } else {
            holder.methods.push(method(child)?);
        }
    }
    Ok(holder)
}

fn method(line: &Line) -> Result<LockedMethod, Mistake> {
    let (side, selector) = line.valid(line.keyword(), signed(line.keyword()))?;
    let spelled = line.value("types").map(|types| Types::Spelled(types.into()));
    let encoded = line.value("encoding").map(|types| Types::Encoded(types.into()));
    Ok(LockedMethod {
        side,
        selector: selector.into(),
        types: spelled.or(encoded).unwrap_or(Types::Unknown),
        is_synthesized: line.has("synthesized"),
        is_from_protocol: line.has("protocol"),
        folded_from: line.value("from").map(Name::new),
        body: body(line)?,
    })
}

fn signed(text: &str) -> Option<(Side, &str)> {
    [Side::Class, Side::Instance].into_iter().find_map(|side| Some((side, text.strip_prefix(side.sign())?)))
}

fn body(line: &Line) -> Result<LockedBody, Mistake> {
    let digest = line.value("body").map(|word| line.valid(word, u64::from_str_radix(word, 16).ok()));
    let step = |it: &Line| Ok(LockedStep { action: action(it)?, may: it.has("may"), once: it.has("once") });
    let steps = line.children.iter().map(step).collect::<Result<Vec<_>, Mistake>>()?;
    Ok(LockedBody {
        digest: digest.transpose()?,
        is_deliberate: line.has("deliberate"),
        is_in_header: line.has("in-header"),
        steps: line.has("traced").then_some(steps),
    })
}

fn action(line: &Line) -> Result<LockedAction, Mistake> {
    let method = |label: &str| line.valid(label, named_method(label));
    let amount = |key| {
        let word = line.value(key).unwrap_or("0");
        line.valid(word, word.parse().ok().filter(|count| *count <= MAX_LOCKED_COUNT))
    };
    Ok(match line.keyword() {
        "messages" => LockedAction::Messages(name_in(line)?),
        "looks-up" => LockedAction::LooksUp(name_in(line)?),
        "inspects" => LockedAction::Inspects(name_in(line)?),
        "scans-classes" => LockedAction::ScansClasses,
        "resends" => LockedAction::Resends { method: method(line.word(1)?)?, receiver: line.word(2)?.into() },
        "hazard" => hazard(line)?,
        "swizzles" => {
            LockedAction::Swizzles { method: method(line.word(1)?)?, hook: line.value("with").map(Name::new) }
        }
        "unresolved-swizzle" => LockedAction::TriesToSwizzle(line.value("of").map(method).transpose()?),
        "counts" => LockedAction::Counts {
            swizzles: amount("swizzles")?,
            calls_not_followed: amount("not-followed")?,
        },
        "shares" => LockedAction::Shares(name_in(line)?),
        _ => return line.unexpected(),
    })
}

fn hazard(line: &Line) -> Result<LockedAction, Mistake> {
    let (kind, severity) = (line.word(1)?, line.word(2)?);
    let mut severities = [Severity::Note, Severity::Warning, Severity::Error].into_iter();
    Ok(LockedAction::Hazard {
        kind: line.valid(kind, ApiKind::named(kind))?.name().into(),
        severity: line.valid(severity, severities.find(|it| it.name() == severity))?,
        call: line.word(3)?.to_owned(),
        does: line.word(4)?.to_owned(),
        awaits_thread: line.has("awaits-thread"),
    })
}

/// `-[Store refresh]`.
fn named_method(label: &str) -> Option<NamedMethod> {
    let (side, rest) = signed(label)?;
    let (class, selector) = rest.strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    Some(NamedMethod { side, class: class.into(), selector: selector.into() })
}
