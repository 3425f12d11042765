<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Columns;

use Flow\ETL\Adapter\XML\IO\Names;

/** @internal What the sample has shown of the elements or attributes at one path within the rows. */
final class Place
{
    /** Deeper elements stay text, which keeps a type within what Parquet and Floe files nest. */
    public const DEEPEST = 10;

    /** @var array<array-key, self> in the order of their first appearance */
    public array $fields = [];

    /** Whether one element had several of these. */
    public bool $repeats = false;

    /** Whether one of these had both text and children. */
    public bool $isMixed = false;

    public bool $hasText = false;

    /** @param string $path empty for the rows */
    public function __construct(
        public readonly string $path = '',
        public readonly bool $isAttribute = false,
        public readonly int $depth = 0,
    ) {}

    public static function pathOf(string $parent, string $name): string
    {
        return match (true) {
            $parent === '' => $name,
            $name === Names::TEXT => $parent,
            default => "{$parent}/{$name}",
        };
    }

    /** The name of the column of its texts. */
    public function column(): string
    {
        return self::pathOf($this->path, Names::TEXT);
    }

    /** @return array<array-key, self> the children of a mixed element are part of its text */
    public function members(): array
    {
        return $this->isMixed
            ? array_filter($this->fields, static fn(self $field): bool => $field->isAttribute)
            : $this->fields;
    }

    /** The one kind of child, if these hold nothing else. */
    public function onlyChild(?string $name): ?self
    {
        $child = $this->fields[$name ?? array_key_first($this->fields) ?? ''] ?? null;

        return count($this->fields) === 1 && !$this->hasText && !$this->isMixed && $child?->isAttribute === false
            ? $child
            : null;
    }

    /** Whether these are the entries of a map, as to_xml() writes them. */
    public function holdsEntries(): bool
    {
        $key = $this->fields[Names::KEY] ?? null;

        return (
            array_keys($this->members()) === [Names::KEY, Names::VALUE]
            && !$this->hasText
            && $key !== null
            && $key->fields === []
            && !$key->repeats
            && !$key->isMixed
        );
    }

    /** @return list<string> those of the texts here and further inside */
    public function columns(): array
    {
        $own = $this->hasText || $this->members() === [] ? [$this->column()] : [];

        return array_merge($own, ...array_map(
            static fn(self $field): array => $field->columns(),
            array_values($this->members()),
        ));
    }
}
