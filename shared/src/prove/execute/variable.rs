//! Reads and writes locals and storage.

use super::order::Access;
use super::storage::{Change, Place};
use super::value::{Kind, Value, is_namespace, kind_of};
use super::{Executor, Local, Outcome};
use crate::prove::checker::term::{FALSE, Sort, TRUE, Term};
use crate::solidity::ast::Node;

const LOST_POINTER: &str = "uses a storage pointer whose target is not known";

/// What an expression that can be assigned to leads to.
pub enum Target {
    Local(i64),
    Storage(Place),
    /// With what is known to be there.
    Memory(Value),
    Tuple(Vec<Target>),
    /// A constant, a transient variable, or a gap in a tuple.
    Elsewhere(Value),
}

impl<'a> Executor<'a, '_> {
    pub(super) fn word(&mut self, value: &Value, sort: Sort) -> Term {
        match value {
            Value::Word(term) if self.terms.sort(*term) == sort => *term,
            Value::Zero => self.terms.zero(sort),
            _ => self.terms.any(sort),
        }
    }

    /// The value as one of a node's type.
    pub(super) fn convert(&mut self, value: Value, typed: Node) -> Outcome<Value> {
        Ok(match (kind_of(typed), value) {
            (Kind::Word(sort), value) => Value::Word(self.word(&value, sort)),
            (Kind::Pointer, pointer @ Value::Pointer(_)) => pointer,
            (Kind::Pointer, _) => return Err(LOST_POINTER),
            (Kind::Text, text @ Value::Text(_)) => text,
            (Kind::Text, _) => Value::Text(self.terms.any(Sort::Number)),
            (Kind::Other, Value::Pointer(place)) => {
                self.accesses.push(Access::Read(place.path.clone()));
                Value::Copy(place, self.storage.now())
            }
            (Kind::Other, Value::Word(_) | Value::Text(_)) => Value::Unknown,
            (Kind::Other, value) => value,
        })
    }

    /// Without a value it is zero, and a pointer then points nowhere.
    pub(super) fn declare(&mut self, declaration: Node<'a>, value: Option<Value>) -> Outcome {
        let (value, is_unset) = match value {
            None if kind_of(declaration) == Kind::Pointer => (Value::Unknown, TRUE),
            // A blank array of fixed size has a length, which a copy in storage takes.
            None if declaration.type_id().starts_with("t_array$") => (Value::Unknown, FALSE),
            value => (self.convert(value.unwrap_or(Value::Zero), declaration)?, FALSE),
        };
        let Self { path: declared_on, memory_age, .. } = *self;
        let local = Local { declaration, value, declared_on, is_unset, memory_age };
        self.frame().locals.insert(declaration.id(), local);
        Ok(())
    }

    pub(super) fn local(&mut self, id: i64) -> Value {
        self.accesses.push(Access::ReadLocal(self.current, id));
        let Some(local) = self.frames[self.current].locals.get(&id) else { return Value::Unknown };
        let strays = self.terms.and(self.path, local.is_unset);
        self.strays = self.terms.or(self.strays, strays);
        let value = local.value.clone();
        if local.memory_age == self.memory_age { value } else { value.without_memory() }
    }

    /// Makes a local arbitrary. A pointer keeps its path, which no assignment may change.
    pub(super) fn forget_local(&mut self, frame: usize, id: i64) {
        self.accesses.push(Access::WriteLocal(frame, id));
        let Some(Local { value, .. }) = self.frames[frame].locals.get_mut(&id) else { return };
        match value {
            Value::Word(term) => *term = self.terms.any(self.terms.sort(*term)),
            Value::Pointer(place) => place.keys.fill_with(|| self.terms.any(Sort::Number)),
            _ => *value = Value::Unknown,
        }
    }

    /// One of two values, as far as that can be said.
    pub(super) fn either(&mut self, condition: Term, a: Value, b: Value) -> Outcome<Value> {
        Ok(match (a, b) {
            (Value::Word(a), Value::Word(b)) if self.terms.sort(a) == self.terms.sort(b) => {
                Value::Word(self.terms.choose(condition, a, b))
            }
            (Value::Pointer(mut a), Value::Pointer(b)) if a.path == b.path => {
                for (key, other) in a.keys.iter_mut().zip(b.keys) {
                    *key = self.terms.choose(condition, *key, other);
                }
                Value::Pointer(a)
            }
            (Value::Pointer(_), Value::Pointer(_)) => return Err(LOST_POINTER),
            _ => Value::Unknown,
        })
    }

    pub(super) fn store(&mut self, target: Target, value: Value) -> Outcome {
        match target {
            Target::Local(id) => self.store_local(id, value)?,
            Target::Storage(place) => {
                self.accesses.push(Access::Write(place.path.clone()));
                self.record(Change::Set(place, value));
            }
            Target::Memory(_) => self.write_memory(),
            Target::Tuple(targets) => {
                let count = targets.len();
                // Both of solc's pipelines store from right to left.
                for (index, target) in targets.into_iter().enumerate().rev() {
                    self.store(target, value.part(index, count).without_memory())?;
                }
            }
            Target::Elsewhere(_) => {}
        }
        Ok(())
    }

    fn store_local(&mut self, id: i64, value: Value) -> Outcome {
        self.accesses.push(Access::WriteLocal(self.current, id));
        let old = self.frame().locals.get(&id).cloned().ok_or(LOST_POINTER)?;
        let value = match (self.convert(value, old.declaration)?, old.value) {
            (word @ Value::Word(_), _) if self.path == old.declared_on => word,
            (pointer @ Value::Pointer(_), Value::Unknown) => pointer,
            (new, old) => self.either(self.path, new, old)?,
        };
        let is_unset = self.terms.and_not(old.is_unset, self.path);
        self.frame().locals.insert(id, Local { value, is_unset, ..old });
        Ok(())
    }

    pub(super) fn read(&mut self, place: &Place, sort: Sort) -> Term {
        self.accesses.push(Access::Read(place.path.clone()));
        self.reads.push((self.path, place.clone()));
        self.storage.read(self.terms, place, sort, self.storage.now())
    }

    pub(super) fn load(&mut self, target: &Target, typed: Node) -> Value {
        match (target, kind_of(typed)) {
            (Target::Local(id), _) => self.local(*id),
            (Target::Storage(place), Kind::Word(sort)) => Value::Word(self.read(place, sort)),
            (Target::Storage(place), Kind::Pointer) => Value::Pointer(place.clone()),
            (Target::Memory(Value::Copy(place, moment)), Kind::Word(sort)) => {
                self.reads.push((self.path, place.clone()));
                Value::Word(self.storage.read(self.terms, place, sort, *moment))
            }
            (Target::Memory(value) | Target::Elsewhere(value), _) => value.clone(),
            (Target::Storage(_) | Target::Tuple(_), _) => Value::Unknown,
        }
    }

    pub(super) fn target(&mut self, node: Node<'a>) -> Outcome<Target> {
        self.nested(|this| match node.kind() {
            "Identifier" => this.named(node),
            "MemberAccess" => this.member(node),
            "IndexAccess" => this.element(node),
            "TupleExpression" => this.tuple_target(node),
            "FunctionCall" => this.pushed(node),
            "" => Ok(Target::Elsewhere(Value::Unknown)),
            _ => Err("assigns to something that is not followed"),
        })
    }

    fn tuple_target(&mut self, node: Node<'a>) -> Outcome<Target> {
        let (first, mut targets) = (self.accesses.len(), Vec::new());
        for component in node.list("components") {
            let start = self.accesses.len();
            targets.push(self.target(component)?);
            self.check_order(first..start, start)?;
        }
        Ok(if targets.len() == 1 { targets.remove(0) } else { Target::Tuple(targets) })
    }

    /// What a name leads to, alone or after that of a contract.
    fn named(&mut self, name: Node<'a>) -> Outcome<Target> {
        let id = name.0["referencedDeclaration"].as_i64().unwrap_or(-1);
        if self.frame().locals.contains_key(&id) {
            return Ok(Target::Local(id));
        }
        let declared = self.code.program.referenced(name);
        let Some(variable) = declared.filter(|it| it.kind() == "VariableDeclaration") else {
            let is_time = declared.is_none() && name.name() == "now";
            let value = if is_time { Value::Word(self.message.time) } else { Value::Unknown };
            return Ok(Target::Elsewhere(value));
        };
        Ok(if variable.flag("constant") {
            // Whether it may overflow depends on the pipeline, so it is allowed to.
            let was = std::mem::replace(&mut self.frame().is_unchecked, true);
            let value = self.expression(variable.get("value"))?;
            self.frame().is_unchecked = was;
            Target::Elsewhere(value)
        } else if variable.string("storageLocation") == "transient" {
            Target::Elsewhere(Value::Unknown)
        } else {
            Target::Storage(Place::variable(id))
        })
    }

    fn member(&mut self, node: Node<'a>) -> Outcome<Target> {
        let (base, name) = (node.get("expression"), node.string("memberName"));
        let value = self.expression(base)?;
        let known = |term| Ok(Target::Elsewhere(Value::Word(term)));
        match (base.type_id(), name) {
            ("t_magic_message", "sender") => return known(self.message.sender),
            ("t_magic_message", "value") => return known(self.message.value),
            ("t_magic_block", "timestamp") => return known(self.message.time),
            (id, _) if id.starts_with("t_type$_t_enum$") => {
                let members = self.code.program.enum_members(node).unwrap_or_default();
                let index = members.iter().position(|member| *member == name);
                return known(self.terms.small(index.ok_or("uses an unknown enum")? as u64));
            }
            _ if is_namespace(base) => return self.named(node),
            _ => {}
        }
        let is_field = base.type_id().starts_with("t_struct$");
        match value {
            Value::Pointer(_) if !is_field && node.flag("lValueRequested") => {
                Err("sets the length of an array")
            }
            Value::Pointer(place) if is_field || is_growable(base) => {
                Ok(Target::Storage(place.field(name)))
            }
            Value::Copy(place, moment) if is_field => {
                self.accesses.push(Access::ReadMemory);
                Ok(Target::Memory(Value::Copy(place.field(name), moment)))
            }
            Value::Struct(_) => {
                self.accesses.push(Access::ReadMemory);
                Ok(Target::Memory(value.field(name)))
            }
            _ => Ok(Target::Memory(Value::Unknown)),
        }
    }

    fn element(&mut self, node: Node<'a>) -> Outcome<Target> {
        let base = node.get("baseExpression");
        let values = self.operands([base, node.get("indexExpression")])?;
        let Value::Pointer(place) = &values[0] else { return Ok(Target::Memory(Value::Unknown)) };
        let key = match values[1] {
            Value::Word(term) => self.terms.as_number(term),
            Value::Text(term) => {
                self.accesses.push(Access::ReadMemory);
                term
            }
            _ => self.terms.any(Sort::Number),
        };
        if is_growable(base) {
            let length = self.read(&place.length(), Sort::Number);
            let is_within = self.terms.less(key, length);
            self.require(is_within);
        }
        Ok(Target::Storage(place.at(key)))
    }
}

/// Whether it is an array, a string or bytes in storage that keeps its length.
pub fn is_growable(typed: Node) -> bool {
    let id = typed.type_id().trim_end_matches("_ptr");
    id.ends_with("$dyn_storage") || matches!(id, "t_bytes_storage" | "t_string_storage")
}
