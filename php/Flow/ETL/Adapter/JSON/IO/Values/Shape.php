<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use Flow\ETL\Adapter\JSON\IO\Records\JsonText;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use stdClass;

/** @internal The kinds of value seen at one place in the sampled records, and the type that holds them all. */
final class Shape
{
    private const BOOLEAN = 1;
    private const INTEGER = 2;
    private const INTEGER_BEYOND_FLOAT = 4;
    private const FLOAT = 8;
    private const TEXT = 16;
    private const ARRAY = 32;
    private const OBJECT = 64;

    /** Objects with more names than this use them as data, so they are not told apart. */
    private const MAX_FIELDS = 256;

    /** Deeper values stay json, which keeps a type within what Parquet and Floe files nest. */
    private const MAX_DEPTH = 16;

    private int $seen = 0;
    private ?self $element = null;
    private ?self $anyField = null;

    /** @var array<array-key, self> */
    private array $fields = [];

    public function __construct(
        private readonly int $depth = 0,
    ) {}

    /** A value from json_decode(), known to have lost no digits. */
    public function add(mixed $value): void
    {
        $this->seen |= match (true) {
            \is_string($value) => self::TEXT,
            \is_int($value) => \abs($value) < Numbers::EXACT_INTEGERS ? self::INTEGER : self::number((string) $value),
            \is_float($value) => \is_finite($value) ? self::FLOAT : self::TEXT,
            \is_bool($value) => self::BOOLEAN,
            $value === null => 0,
            default => \is_array($value) ? self::ARRAY : self::OBJECT,
        };

        if ((\is_array($value) || $value instanceof stdClass) && $this->depth < self::MAX_DEPTH) {
            /** @var mixed $member */
            foreach ((array) $value as $name => $member) {
                (\is_array($value) ? $this->element() : $this->field($name))->add($member);
            }
        }
    }

    public function addText(string $text): void
    {
        $this->seen |= match ($text[0]) {
            '"' => self::TEXT,
            't', 'f' => self::BOOLEAN,
            'n' => 0,
            '[' => self::ARRAY,
            '{' => self::OBJECT,
            default => self::number($text),
        };

        if (($text[0] === '[' || $text[0] === '{') && $this->depth < self::MAX_DEPTH) {
            foreach (JsonText::members($text) as $name => $member) {
                ($text[0] === '[' ? $this->element() : $this->field($name))->addText($member);
            }
        }
    }

    public function type(SchemaInference $inference): Type
    {
        $isWhole = $this->isOnly(self::INTEGER | self::INTEGER_BEYOND_FLOAT);
        $candidates = match (true) {
            $this->seen === self::BOOLEAN => [new BooleanType()],
            $this->seen === self::INTEGER => [new IntegerType(), new FloatType()],
            $isWhole => [new IntegerType()],
            $this->isOnly(self::INTEGER | self::FLOAT) => [new FloatType()],
            $this->isOnly(self::ARRAY | self::OBJECT) => [$this->container($inference), new JsonType()],
            default => [],
        };

        foreach ($candidates as $type) {
            if ($type !== null && $inference->allows(ColumnKind::of($type))) {
                return $type;
            }
        }

        return new StringType();
    }

    private static function number(string $text): int
    {
        $isFloat = Numbers::float($text, mayRound: false) !== null;

        return match (true) {
            strpbrk($text, '.eE') !== false || $text === '-0' => $isFloat ? self::FLOAT : self::TEXT,
            Numbers::integer($text) === null => self::TEXT,
            default => $isFloat ? self::INTEGER : self::INTEGER_BEYOND_FLOAT,
        };
    }

    private function container(SchemaInference $inference): ?Type
    {
        if ($this->seen === self::ARRAY) {
            return $this->element?->isUniform()
                ? new ListType(new OptionalType($this->element->type($inference)))
                : null;
        }

        // PHP encodes an empty map as [], so that goes with objects, but an array with elements does not.
        if ($this->element !== null) {
            return null;
        }

        if ($this->anyField !== null) {
            return $this->anyField->isUniform() ? self::map($this->anyField->type($inference)) : null;
        }

        $types = array_map(static fn(self $field): Type => $field->type($inference), $this->fields);
        $first = array_values($types)[0] ?? null;

        return match (true) {
            $first === null => null,
            array_filter($types, static fn(Type $type): bool => !Types::equal($type, $first)) === [] => self::map(
                $first,
            ),
            default => new StructureType(array_map(Types::optional(...), $types)),
        };
    }

    private static function map(Type $value): MapType
    {
        return new MapType(new StringType(), new OptionalType($value));
    }

    /** Whether the values have a type in common other than their text. */
    private function isUniform(): bool
    {
        return (
            $this->seen === self::TEXT
            || $this->seen === self::BOOLEAN
            || $this->isOnly(self::INTEGER | self::INTEGER_BEYOND_FLOAT)
            || $this->isOnly(self::INTEGER | self::FLOAT)
            || $this->isOnly(self::ARRAY | self::OBJECT)
        );
    }

    private function isOnly(int $kinds): bool
    {
        return $this->seen !== 0 && ($this->seen & ~$kinds) === 0;
    }

    private function element(): self
    {
        return $this->element ??= new self($this->depth + 1);
    }

    private function field(int|string $name): self
    {
        if ($this->anyField === null && !isset($this->fields[$name]) && \count($this->fields) >= self::MAX_FIELDS) {
            $this->mergeFields();
        }

        return $this->anyField ?? ($this->fields[$name] ??= new self($this->depth + 1));
    }

    private function mergeFields(): self
    {
        $this->anyField ??= new self($this->depth + 1);

        foreach ($this->fields as $field) {
            $this->anyField->absorb($field);
        }

        $this->fields = [];

        return $this->anyField;
    }

    private function absorb(self $other): void
    {
        $this->seen |= $other->seen;

        if ($other->element !== null) {
            $this->element()->absorb($other->element);
        }

        if ($other->anyField !== null) {
            $this->mergeFields()->absorb($other->anyField);
        }

        foreach ($other->fields as $name => $field) {
            $this->field($name)->absorb($field);
        }
    }
}
