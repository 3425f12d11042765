<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use Flow\ETL\Adapter\CSV\IO\Cells\DeclaredCell;
use Flow\ETL\Adapter\JSON\IO\Records\Cursor;
use Flow\ETL\Adapter\JSON\IO\Records\Fault;
use Flow\ETL\Adapter\JSON\IO\Records\JsonText;
use Flow\ETL\Adapter\JSON\IO\Records\RepeatedName;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Types;

/**
 * Reads the text of a JSON value as a type. This defines what fits; DecodedReader is a short cut for the plain cases.
 *
 * A string column takes any value as its text, unless Typing says otherwise. A declared type also takes a string
 * that spells one of its values, by the rules for CSV cells, and a declared structure drops the fields that it
 * does not name.
 *
 * @internal
 */
final readonly class TextReader
{
    public function __construct(
        private bool $isDeclared,
    ) {}

    /**
     * @param ?string $text valid JSON with no space around it, or null for a missing member
     * @throws CastingException|RepeatedName
     */
    public function physical(Type $type, ?string $text): mixed
    {
        $kind = ColumnKind::of($type);
        $bare = Types::bare($type);

        if ($text === null || $text === 'null') {
            return match (true) {
                $type instanceof OptionalType, $kind === ColumnKind::Null => null,
                $kind === ColumnKind::Json && $text !== null => $text,
                default => throw new CastingException(null, $type),
            };
        }

        return (
            match (true) {
                $kind === ColumnKind::Json => JsonText::onOneLine($text),
                $text[0] === '"' => $this->string($bare, $kind, (string) json_decode($text)),
                !$this->isDeclared && $bare === Typing::onlyStrings() => null,
                $kind === ColumnKind::String => JsonText::onOneLine($text),
                $text[0] === '[', $text[0] === '{' => $this->container($bare, $text),
                $text === 'true', $text === 'false' => $kind === ColumnKind::Boolean ? $text === 'true' : null,
                default => $this->number($bare, $kind, $text),
            } ?? throw new CastingException($text, $type)
        );
    }

    private function string(Type $type, ColumnKind $kind, string $value): mixed
    {
        if ($kind === ColumnKind::Binary) {
            $bytes = base64_decode($value, true);

            return $bytes !== false && base64_encode($bytes) === $value ? $bytes : null;
        }

        return match (true) {
            $kind === ColumnKind::String => $value,
            $this->isDeclared && !$kind->isNested() => DeclaredCell::physical($type, $value),
            default => null,
        };
    }

    private function number(Type $type, ColumnKind $kind, string $text): mixed
    {
        return match ($kind) {
            ColumnKind::Integer, ColumnKind::Time => Numbers::integer($text),
            ColumnKind::Float => Numbers::float($text, mayRound: $this->isDeclared),
            ColumnKind::Decimal, ColumnKind::Enum => DeclaredCell::physical($type, $text),
            ColumnKind::Boolean => $this->isDeclared ? ['0' => false, '1' => true][$text] ?? null : null,
            default => null,
        };
    }

    /** @return ?array<array-key, mixed> */
    private function container(Type $type, string $text): ?array
    {
        $members = Cursor::members($text, static fn(string $name): never => throw new RepeatedName($name));

        if ($type instanceof ListType) {
            return $text[0] === '[' ? $this->each($type->element(), $members) : null;
        }

        // PHP encodes an empty map as [], and one with the keys 0, 1, 2 and so on as a list.
        if ($text[0] === '[' && $members !== [] && !($this->isDeclared && $type instanceof MapType)) {
            return null;
        }

        if ($type instanceof MapType) {
            $keysFit =
                !$type->key() instanceof IntegerType || array_filter(array_keys($members), is_string(...)) === [];

            return $keysFit ? $this->each($type->value(), $members) : null;
        }

        if (
            !$type instanceof StructureType
            || !$this->isDeclared && array_diff_key($members, $type->elements()) !== []
        ) {
            return null;
        }

        $fields = Headroom::allows(0) ? [] : throw Fault::tooSparse();

        foreach ($type->elements() as $name => $field) {
            $fields[] = $this->physical($field, $members[$name] ?? null);
        }

        return $fields;
    }

    /**
     * @param array<array-key, string> $members
     * @return array<array-key, mixed>
     */
    private function each(Type $type, array $members): array
    {
        return array_map(fn(string $member): mixed => $this->physical($type, $member), $members);
    }
}
