//! Which function or setting a name means.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::item::{Home, Item, ItemId, ItemKind, SCRIPT, Version, versions};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::syntax::{Expr, ExprKind, ItemName, Module, Name, Statement, Unit};
use crate::language::{bundled_module, bundled_names};
use crate::scenario::case::{Case, Layer};

impl Case {
    /// The statements that are the trial.
    pub(in crate::compile) fn script(&self) -> &[Statement] {
        let script = self.layers.iter().find_map(|layer| match layer {
            Layer::Script(unit) => Some(&unit.statements[..]),
            _ => None,
        });
        script.unwrap_or_default()
    }
}

#[derive(Default)]
pub(in crate::compile) struct Items<'a> {
    pub all: Vec<Item<'a>>,
    by_name: FxHashMap<(Home, ItemKind, Arc<str>), ItemId>,
    loaded: FxHashSet<Home>,
    pub(super) modules: Vec<&'a Module>,
    bundled: Vec<&'static str>,
    /// Each item and version that was compiled.
    pub used: FxHashSet<(ItemId, usize)>,
}

impl<'a> std::ops::Index<ItemId> for Items<'a> {
    type Output = Item<'a>;

    fn index(&self, id: ItemId) -> &Item<'a> {
        &self.all[id.0]
    }
}

impl<'a> Items<'a> {
    /// Defines the user's own items. `take_rules` then applies their house rules, layer by layer.
    pub fn new(case: &'a Case) -> Result<Self> {
        let mut items = Self {
            bundled: bundled_names(),
            // Room for a game, since growing it again for every case is a tenth of a sweep's compiling.
            by_name: FxHashMap::with_capacity_and_hasher(512, Default::default()),
            ..Self::default()
        };
        for layer in &case.layers {
            match layer {
                Layer::Modules(modules) => {
                    for module in modules.iter() {
                        items.modules.push(module);
                        let home = Home::Module(items.modules.len() - 1);
                        module
                            .units
                            .iter()
                            .try_for_each(|unit| items.define_all(unit, home))?;
                    }
                }
                Layer::Script(unit) => items.define_all(unit, Home::Script)?,
                Layer::Rules(_) | Layer::Value(_) => {}
            }
        }
        Ok(items)
    }

    fn define_all(&mut self, unit: &'a Unit, home: Home) -> Result<()> {
        versions(unit, home).try_for_each(|version| self.define(version))
    }

    pub(super) fn define(&mut self, version: Version<'a>) -> Result<()> {
        let Some((ItemName { module: None, name }, kind, home)) = version.written() else {
            return Ok(());
        };
        if let Some(first) = self
            .by_name
            .insert((home, kind, name.text.clone()), ItemId(self.all.len()))
        {
            let error = Diagnostic::error(format!(
                "there are two {}s called `{}`",
                kind.word(),
                name.text
            ));
            return Err(error
                .at(&name.span)
                .related(&self[first].name.span, "the other")
                .help("rename or remove one"));
        }
        self.all.push(Item {
            home,
            name,
            versions: vec![version],
            level: None,
        });
        Ok(())
    }

    pub fn home_of(&self, module: &Module) -> Home {
        self.modules
            .iter()
            .position(|own| std::ptr::eq(*own, module))
            .map_or(Home::Script, Home::Module)
    }

    fn load(&mut self, home: Home) -> Result<()> {
        let name = match home {
            Home::Bundled(name) => name,
            Home::Prelude => "prelude",
            Home::Script | Home::Module(_) => return Ok(()),
        };
        if self.loaded.insert(home)
            && let Some(module) = bundled_module(name)
        {
            module?
                .units
                .iter()
                .try_for_each(|unit| self.define_all(unit, home))?;
        }
        Ok(())
    }

    /// The item that `home` itself defines under a bare name.
    pub fn find(&mut self, home: Home, kind: ItemKind, name: &str) -> Result<Option<ItemId>> {
        self.load(home)?;
        Ok(self.by_name.get(&(home, kind, name.into())).copied())
    }

    /// The modules that a name can mean in `from`, the one that hides the others first.
    fn homes(&self, from: Home, module: &str) -> Vec<Home> {
        let own = (0..self.modules.len())
            .rev()
            .filter(|index| from.is_users() && self.modules[*index].name == module);
        let mut homes: Vec<Home> = own.map(Home::Module).collect();
        homes.sort_by_key(|home| *home != from);
        homes.extend(
            self.bundled
                .iter()
                .find(|name| **name == module)
                .map(|name| Home::Bundled(name)),
        );
        homes.extend((module == SCRIPT && matches!(from, Home::Module(_))).then_some(Home::Script));
        homes
    }

    /// The bundled module that this one is a copy of: it has that name, and at least half of its functions.
    pub fn bundled_copied_by(&self, home: Home) -> Result<Option<&'a str>> {
        let Home::Module(position) = home else {
            return Ok(None);
        };
        let name = &self.modules[position].name;
        let Some(bundled) = bundled_module(name).transpose()? else {
            return Ok(None);
        };
        let functions = bundled.units.iter().flat_map(|unit| &unit.functions);
        let (copied, left): (Vec<_>, Vec<_>) = functions.partition(|it| {
            self.by_name
                .contains_key(&(home, ItemKind::Function, it.name.name.text.clone()))
        });
        Ok((copied.len() >= left.len()).then_some(name))
    }

    pub fn is_module(&self, from: Home, name: &str) -> bool {
        !self.homes(from, name).is_empty()
    }

    /// `module.name`. What a user's module lacks is looked for in the one that it hides, so that a file
    /// of house rules may be named after its game.
    pub fn find_qualified(
        &mut self,
        from: Home,
        kind: ItemKind,
        module: &str,
        name: &str,
    ) -> Result<Option<ItemId>> {
        for home in self.homes(from, module) {
            if let Some(id) = self.find(home, kind, name)? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    pub fn qualified(
        &mut self,
        from: Home,
        kind: ItemKind,
        module: &Name,
        name: &Name,
    ) -> Result<ItemId> {
        let (full, span) = (
            format!("{}.{}", module.text, name.text),
            module.span.to(&name.span),
        );
        if let Some(id) = self.find_qualified(from, kind, &module.text, &name.text)? {
            if name.text.starts_with('_') && self[id].home != from {
                let error =
                    Diagnostic::error(format!("`{full}` is private, as its name starts with `_`"));
                return Err(error.at(&span).help(format!(
                    "use one of the public {}s of `{}`",
                    kind.word(),
                    module.text
                )));
            }
            return Ok(id);
        }
        if !self.is_module(from, &module.text) {
            let known = self.module_names();
            let error = Diagnostic::error(format!("there is no module called `{}`", module.text))
                .at(&module.span);
            let help = format!(
                "the modules are {}; add a file of your own with `use` or `--use`",
                known.join(", ")
            );
            return Err(error.suggest(&module.text, known).help(help));
        }
        let error = Diagnostic::error(format!(
            "`{}` has no {} called `{}`",
            module.text,
            kind.word(),
            name.text
        ))
        .at(&span);
        let (other, cure) = match kind {
            ItemKind::Function => (ItemKind::Setting, "is a setting, and takes no brackets"),
            ItemKind::Setting => (ItemKind::Function, "is a function, and needs brackets"),
        };
        if self
            .find_qualified(from, other, &module.text, &name.text)?
            .is_some()
        {
            return Err(error.help(format!("`{full}` {cure}")));
        }
        let known = self.visible_names(from, kind);
        let prefix = format!("{}.", module.text);
        let near = crate::diagnostic::nearest(
            &name.text,
            known.iter().filter(|known| known.starts_with(&prefix)),
        );
        let error = error.suggest(near.as_deref().unwrap_or(&name.text), known);
        Err(error.help(format!(
            "`oddsmith rules {}` lists what it has",
            module.text
        )))
    }

    /// What a call means. `None` where it can only be one of the compiler's own functions.
    pub fn function(&mut self, from: Home, name: &ItemName) -> Result<Option<ItemId>> {
        let (kind, text) = (ItemKind::Function, &name.name.text);
        Ok(match &name.module {
            Some(module) => Some(self.qualified(from, kind, module, &name.name)?),
            None => match self.find(from, kind, text)? {
                None => self.find(Home::Prelude, kind, text)?,
                own => own,
            },
        })
    }

    /// The item that an expression may stand for, going by its syntax alone.
    pub fn named_by(&mut self, expr: &Expr, home: Home) -> Result<Option<ItemId>> {
        match &expr.kind {
            ExprKind::Name(name) => self.find(home, ItemKind::Setting, name),
            ExprKind::Call(name, _) => match &name.module {
                Some(module) => {
                    self.find_qualified(home, ItemKind::Function, &module.text, &name.name.text)
                }
                None => self.find(home, ItemKind::Function, &name.name.text),
            },
            ExprKind::Field(inner, name) => match &inner.kind {
                ExprKind::Name(module) => {
                    self.find_qualified(home, ItemKind::Setting, module, &name.text)
                }
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// The modules that have a function of this name.
    pub fn modules_with(&mut self, function: &str) -> Vec<String> {
        let mut names = self.module_names();
        names.retain(|module| {
            matches!(
                self.find_qualified(Home::Script, ItemKind::Function, module, function),
                Ok(Some(_))
            )
        });
        names
    }

    pub fn module_names(&self) -> Vec<String> {
        let own = self.modules.iter().map(|module| module.name.clone());
        self.bundled
            .iter()
            .map(|name| name.to_string())
            .chain(own)
            .collect()
    }

    /// With its module, if it has one.
    pub fn name(&self, id: ItemId) -> String {
        let name = &self[id].name.text;
        match self[id].home {
            Home::Script | Home::Prelude => name.to_string(),
            Home::Module(index) => format!("{}.{name}", self.modules[index].name),
            Home::Bundled(module) => format!("{module}.{name}"),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.all.len()).map(ItemId)
    }

    /// Every name of this kind as `from` would write it, for suggestions.
    pub fn visible_names(&mut self, from: Home, kind: ItemKind) -> Vec<String> {
        for home in self
            .bundled
            .clone()
            .into_iter()
            .map(Home::Bundled)
            .chain([Home::Prelude])
        {
            // A module that does not load has nothing to suggest.
            self.load(home).ok();
        }
        let of_kind = |id: &ItemId| {
            self[*id].versions[0]
                .written()
                .is_some_and(|(_, own, _)| own == kind)
        };
        let name = |id: ItemId| match &self[id] {
            item if item.home == from => Some(item.name.text.to_string()),
            item if item.name.text.starts_with('_') || item.home == Home::Script => None,
            _ => Some(self.name(id)),
        };
        self.ids().filter(of_kind).filter_map(name).collect()
    }
}
