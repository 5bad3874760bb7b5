//! The tables in `rules/system/`. Each is indexed on first use.

use std::sync::{LazyLock, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::{Line, NameTable};
use crate::model::{Name, Platform, Side};

macro_rules! table {
    ($name:literal) => {
        include_str!(concat!("../../../rules/system/", $name))
    };
}

/// The name under which the tables list the methods that Apple declares on `NSObject` for others to implement.
const INFORMAL_PROTOCOL: &str = "informal";

/// The classes and protocols that Apple's public headers declare for one platform.
pub struct SystemTable {
    public: NameTable<'static>,
    private: NameTable<'static>,
    protocols_by_selector: OnceLock<ProtocolsBySelector>,
    /// The answers of `has_selector`. A run asks about too few selectors for an index of all to pay.
    asked_selectors: Mutex<FxHashMap<Name, bool>>,
}

type ProtocolsBySelector = FxHashMap<&'static str, SmallVec<[(Side, &'static str); 1]>>;

pub fn system(platform: Platform) -> &'static SystemTable {
    static UIKIT: LazyLock<SystemTable> = LazyLock::new(|| {
        SystemTable::new([table!("uikit.txt"), table!("uikit-supplement.txt")], table!("uikit-private.txt"))
    });
    static APPKIT: LazyLock<SystemTable> =
        LazyLock::new(|| SystemTable::new([table!("appkit.txt"), table!("appkit-supplement.txt")], ""));
    if platform == Platform::Macos { &APPKIT } else { &UIKIT }
}

pub(super) fn is_always_loaded(framework: &str) -> bool {
    static NAMES: LazyLock<NameTable<'static>> =
        LazyLock::new(|| NameTable::new([table!("always-loaded.txt")]));
    !NAMES.lines(framework).is_empty()
}

impl SystemTable {
    fn new(own: [&'static str; 2], private: &'static str) -> Self {
        static SHARED: [&str; 2] = [table!("shared.txt"), table!("shared-supplement.txt")];
        Self {
            public: NameTable::new(SHARED.into_iter().chain(own)),
            private: NameTable::new([private]),
            protocols_by_selector: OnceLock::new(),
            asked_selectors: Mutex::default(),
        }
    }

    pub fn class(&'static self, name: &str) -> Option<SystemClass> {
        let lines = self.public.lines(name);
        lines.iter().any(Line::is_definition).then_some(SystemClass(lines))
    }

    pub fn class_names(&'static self) -> impl Iterator<Item = &'static str> {
        self.public.all_lines().iter().filter(|line| line.is_definition()).map(|line| line.name)
    }

    /// Whether any public class or protocol has the selector, on either side.
    pub fn has_selector(&self, selector: &str) -> bool {
        *self
            .asked_selectors
            .lock()
            .entry(selector.into())
            .or_insert_with(|| self.public.has_selector(selector))
    }

    /// Whether any system protocol or informal protocol declares the method.
    pub fn is_protocol_method(&self, side: Side, selector: &str) -> bool {
        self.protocols_declaring(side, selector).next().is_some()
    }

    /// Whether Apple declares the method on `NSObject` for any class to implement.
    pub fn is_informal_protocol_method(&self, side: Side, selector: &str) -> bool {
        self.protocols_declaring(side, selector).any(|protocol| protocol == INFORMAL_PROTOCOL)
    }

    /// The protocols that declare the method themselves.
    pub fn protocols_declaring(&self, side: Side, selector: &str) -> impl Iterator<Item = &'static str> {
        let index = self.protocols_by_selector.get_or_init(|| {
            let mut index = ProtocolsBySelector::default();
            for line in self.public.all_lines() {
                let Some(protocol) = line.name.strip_prefix('<') else { continue };
                for (side, selector) in line.methods() {
                    index.entry(selector).or_default().push((side, protocol.trim_end_matches('>')));
                }
            }
            index
        });
        index.get(selector).into_iter().flatten().filter(move |it| it.0 == side).map(|it| it.1)
    }

    /// Whether a system protocol, or one that it adopts, declares the method.
    pub fn protocol_declares(&self, protocol: &str, side: Side, selector: &str) -> bool {
        self.public.lines(&format!("<{protocol}>")).iter().any(|line| {
            line.has_method(side, selector)
                || line.parents().any(|parent| self.protocol_declares(parent, side, selector))
        })
    }

    pub(super) fn private_names(&self) -> &NameTable<'static> {
        &self.private
    }
}

/// A public class, as the lines that the frameworks have about it.
#[derive(Clone, Copy, Debug)]
pub struct SystemClass(&'static [Line<'static>]);

impl SystemClass {
    pub fn name(self) -> &'static str {
        self.0[0].name
    }

    pub fn superclass(self) -> Option<&'static str> {
        self.0.iter().find_map(Line::superclass)
    }

    pub fn framework(self) -> Option<&'static str> {
        self.0.iter().filter(|line| line.is_definition()).find_map(Line::framework)
    }

    /// Whether the class itself declares the method, or adopts a protocol that requires it.
    pub fn implements(self, side: Side, selector: &str) -> bool {
        self.0.iter().any(|line| line.has_method(side, selector))
    }

    /// Whether the class is a class cluster, whose instances all belong to private subclasses.
    pub fn is_cluster(self) -> bool {
        !self.cluster_lines().is_empty()
    }

    /// Whether the class is a cluster each of whose subclasses overrides the method.
    pub fn has_primitive(self, side: Side, selector: &str) -> bool {
        self.cluster_lines().iter().any(|line| line.has_method(side, selector))
    }

    fn cluster_lines(self) -> &'static [Line<'static>] {
        static CLUSTERS: LazyLock<NameTable<'static>> =
            LazyLock::new(|| NameTable::new([table!("clusters.txt")]));
        CLUSTERS.lines(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ancestry_is_whole() {
        for table in [system(Platform::Ios), system(Platform::Macos)] {
            let lines = table.public.all_lines().iter().filter(|line| !line.name.starts_with('<'));
            let classes = lines.filter_map(|line| table.class(line.name));
            let broken =
                classes.filter(|class| class.superclass().and_then(|name| table.class(name)).is_none());
            let mut roots: Vec<_> = broken.map(SystemClass::name).collect();
            roots.dedup();
            assert_eq!(roots, ["NSObject", "NSProxy"]);
        }
    }

    #[test]
    fn a_class_has_only_its_own_methods() {
        let implements = |class, selector| {
            system(Platform::Ios).class(class).is_some_and(|class| class.implements(Side::Instance, selector))
        };
        assert!(implements("NSArray", "firstObject") && implements("UIView", "maskView"));
        assert!(implements("NSString", "sizeWithAttributes:") && implements("NSString", "copyWithZone:"));
        assert!(implements("NSObject", "dealloc") && implements("UIImage", "CIImage"));
        assert!(implements("CLLocation", "distanceFromLocation:") && implements("NSValue", "CMTimeValue"));
        assert!(!implements("NSArray", "first") && !implements("NSMutableArray", "firstObject"));
        assert!(!implements("NSObject", "applicationDidBecomeActive:"));
    }

    #[test]
    fn a_protocol_declares_what_its_parents_do() {
        let table = system(Platform::Ios);
        assert!(table.protocol_declares("UITableViewDelegate", Side::Instance, "scrollViewDidScroll:"));
        assert!(!table.protocol_declares("UITextFieldDelegate", Side::Instance, "scrollViewDidScroll:"));
        assert!(table.protocols_declaring(Side::Instance, "scrollViewDidZoom:").eq(["UIScrollViewDelegate"]));
    }

    #[test]
    fn the_platform_picks_the_frameworks() {
        let (ios, macos) = (system(Platform::Ios), system(Platform::Macos));
        assert_eq!(ios.class("WKWebView").and_then(SystemClass::superclass), Some("UIView"));
        assert_eq!(macos.class("WKWebView").and_then(SystemClass::superclass), Some("NSView"));
        assert!(ios.class("NSTask").is_none() && ios.class("AVPlayerView").is_none());
        assert!(macos.class("UIView").is_none());
        assert!(!ios.class("NSObject").unwrap().implements(Side::Instance, "className"));
    }
}
