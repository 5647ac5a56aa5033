//! Reading `problem.xml` with errors that name the line.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use crate::base::diagnostic::{Fault, Place};
use crate::base::folder::leads_out;
use crate::base::text;
use crate::base::units::MIB;
use crate::format::archive::inner_path;

const MAX_FILE: u64 = 16 * MIB;

pub fn read(path: &Path) -> Result<String, Fault> {
    text::read(path, MAX_FILE)
}

/// Entities can expand without bound, so a document that declares any is refused.
pub fn parse<'a>(file: &str, text: &'a str) -> Result<Document<'a>, Fault> {
    use roxmltree::Error::{DtdDetected, NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
    Document::parse(text).map_err(|error| {
        let line = match error {
            DtdDetected => text.split("<!DOCTYPE").next().unwrap_or_default().matches('\n').count() + 1,
            NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => text.lines().count().max(1),
            _ => error.pos().row as usize,
        };
        let why = match error {
            DtdDetected => "a DOCTYPE is not allowed".to_owned(),
            _ => error.to_string().replace(&format!(" at {}", error.pos()), ""),
        };
        Fault::problem(format!("not valid XML: {why}."))
            .help("Correct it, or download the package again.")
            .at(Place::new(file, line as u64))
    })
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub file: &'a str,
    pub node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    /// The elements at the end of a path of tags, such as `assets/solutions/solution`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, tag| {
            nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
        });
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn need(self, path: &str) -> Result<Self, Fault> {
        self.first(path).ok_or_else(|| self.fault(&format!("<{}> has no <{path}>. Add it.", self.tag())))
    }

    /// An empty attribute is as good as none.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number(self, text: &str, least: f64, most: f64) -> Result<f64, Fault> {
        text.parse().ok().filter(|number| (least..=most).contains(number)).ok_or_else(|| {
            self.fault(&format!("`{text}` in <{}> must be a number from {least} to {most}.", self.tag()))
        })
    }

    /// A file that the package names, which has to lie inside it.
    pub fn inside(self, root: &Path, name: &str) -> Result<PathBuf, Fault> {
        let path = inner_path(name).map(|inner| root.join(inner)).filter(|path| !leads_out(path, root));
        path.ok_or_else(|| self.fault(&format!("`{name}` leaves the package. Move the file into it.")))
    }

    pub fn fault(self, why: &str) -> Fault {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        Fault::problem(why).at(Place::new(self.file, line.into()))
    }

    fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }
}
