//! Types as a script spells them: `integer`, `decimal(10,2)`, `list<string>`, `map<string, float>`, `structure{a: date}`.

use super::decimal::MAX_DIGITS;
use super::types::{Field, Type};

/// Reading a name recurses for each level.
const DEEPEST: usize = 64;

const PLAIN: [(&str, Type); 11] = [
    ("boolean", Type::Boolean),
    ("integer", Type::Integer),
    ("float", Type::Float),
    ("string", Type::String),
    ("binary", Type::Binary),
    ("json", Type::Json),
    ("uuid", Type::Uuid),
    ("date", Type::Date),
    ("datetime", Type::Datetime),
    ("time", Type::Time),
    ("null", Type::Null),
];

impl Field {
    pub fn nullable(name: String, ty: Type) -> Self {
        Self { name, ty, nullable: true, zone: None, is_local: false, is_duration: false, id: None, bits: None }
    }
}

impl Type {
    pub fn from_name(name: &str) -> Option<Self> {
        let mut text = Text(name);
        text.read_type(DEEPEST).filter(|_| text.0.trim().is_empty())
    }

    pub fn name(&self) -> String {
        match self {
            Self::Decimal { precision, scale } => format!("decimal({precision},{scale})"),
            Self::List { element } => format!("list<{}>", element.ty.name()),
            Self::Map { key, value } => format!("map<{}, {}>", key.ty.name(), value.ty.name()),
            Self::Structure { fields } => {
                let field = |Field { name, ty, .. }: &Field| match !name.is_empty() && name.chars().all(is_in_word) {
                    true => format!("{name}: {}", ty.name()),
                    false => format!("{}: {}", serde_json::Value::from(&name[..]), ty.name()),
                };
                format!("structure{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            plain => PLAIN.into_iter().find(|(_, ty)| ty == plain).map_or("string", |(name, _)| name).into(),
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// What is left to read.
struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    fn read_type(&mut self, depth: usize) -> Option<Type> {
        let depth = depth.checked_sub(1)?;
        let inner = |text: &mut Self, after: char, name: &str| {
            Some(Box::new(Field::nullable(name.into(), text.skip(after)?.read_type(depth)?)))
        };
        let (ty, end) = match self.word() {
            "decimal" => {
                let precision =
                    self.skip('(')?.word().parse().ok().filter(|digits| (1..=MAX_DIGITS).contains(digits))?;
                let scale = self.skip(',')?.word().parse().ok().filter(|&scale| scale <= precision.cast_signed())?;
                (Type::Decimal { precision, scale }, ')')
            }
            "list" => (Type::List { element: inner(self, '<', "element")? }, '>'),
            "map" => {
                let mut key = inner(self, '<', "key").filter(|key| matches!(key.ty, Type::Integer | Type::String))?;
                key.nullable = false;
                (Type::Map { key, value: inner(self, ',', "value")? }, '>')
            }
            "structure" => {
                let mut fields = vec![];
                while self.skip(if fields.is_empty() { '{' } else { ',' }).is_some() {
                    let name = self.field_name()?;
                    fields.push(*inner(self, ':', &name)?);
                }
                (Type::Structure { fields: Some(fields).filter(|fields| !fields.is_empty())? }, '}')
            }
            word => return PLAIN.into_iter().find(|(name, _)| *name == word).map(|(_, ty)| ty),
        };
        self.skip(end).map(|_| ty)
    }

    fn skip(&mut self, mark: char) -> Option<&mut Self> {
        self.0 = self.0.trim_start().strip_prefix(mark)?;
        Some(self)
    }

    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        let (word, rest) = text.split_at(text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()));
        self.0 = rest;
        word
    }

    /// A word, or a string as JSON has it.
    fn field_name(&mut self) -> Option<String> {
        let word = self.word();
        if !word.is_empty() {
            return Some(word.into());
        }
        let mut strings = serde_json::Deserializer::from_str(self.0).into_iter();
        let name = strings.next()?.ok()?;
        self.0 = &self.0[strings.byte_offset()..];
        Some(name)
    }
}
