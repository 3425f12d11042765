<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Columns;

use Flow\ETL\Adapter\CSV\IO\Cells\CellSample;
use Flow\ETL\Adapter\CSV\IO\Cells\TextColumn;
use Flow\ETL\Adapter\XML\IO\Names;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/** @internal How the elements at one path become values of one type. */
final readonly class Reading
{
    /**
     * @param bool $isDeclared whether what the type has no place for is passed over
     * @param array<array-key, self> $inner the fields of a structure, the item of a list, or a map's entry
     * @param ?TextColumn $texts null for a nested type
     * @param bool $takesMarkup whether children are part of the text
     */
    public function __construct(
        public string $path,
        public Type $type,
        public bool $isNullable,
        public bool $isDeclared,
        public array $inner = [],
        public ?TextColumn $texts = null,
        public ?Items $items = null,
        public bool $takesMarkup = false,
    ) {}

    /** @return array<array-key, self> */
    public static function inferredFields(Place $place, CellSample $cells): array
    {
        $fields = array_map(static fn(Place $field): self => $field->repeats
            ? self::container($field->path, self::inferred($field, $cells), Items::Repeated)
            : self::inferred($field, $cells), $place->members());

        return $place->hasText || $place->isMixed
            ? $fields + [Names::TEXT => self::inferredText($place, $cells)]
            : $fields;
    }

    /** @param ?Place $place null if the sample had no such element */
    public static function declared(
        string $path,
        Type $type,
        bool $isNullable,
        ?Place $place,
        CellSample $cells,
        bool $isOwnText = false,
    ): self {
        $type = Types::bare($type);

        if (!ColumnKind::of($type)->isNested()) {
            $texts = $cells->declared(new Definition($path, $type, $isNullable));

            return new self(
                $path,
                $type,
                $isNullable,
                true,
                texts: $texts,
                takesMarkup: !$isOwnText || $place?->isMixed === true,
            );
        }

        $inner = static fn(string $path, Type $type, ?Place $place): self => self::declared(
            $path,
            $type,
            Types::isNullable($type),
            $place,
            $cells,
        );

        if ($type instanceof ListType || $type instanceof MapType) {
            $item = $type instanceof MapType
                ? new StructureType([Names::KEY => $type->key(), Names::VALUE => $type->value()])
                : $type->element();
            $place = $place?->onlyChild(ColumnKind::of($item)->isNested() ? Names::ITEM : null) ?? $place;

            return new self(
                $path,
                $type,
                $isNullable,
                true,
                [$inner($place->path ?? $path, $item, $place)],
                items: Items::Either,
            );
        }

        $fields = [];

        foreach ($type instanceof StructureType ? $type->elements() : [] as $name => $field) {
            $fields[$name] = self::declaredField(
                $path,
                (string) $name,
                $field,
                Types::isNullable($field),
                $place,
                $cells,
            );
        }

        return new self($path, $type, $isNullable, true, $fields);
    }

    public static function declaredField(
        string $parent,
        string $name,
        Type $type,
        bool $isNullable,
        ?Place $of,
        CellSample $cells,
    ): self {
        $isOwnText = $name === Names::TEXT;

        return self::declared(
            Place::pathOf($parent, $name),
            $type,
            $isNullable,
            $isOwnText ? $of : $of->fields[$name] ?? null,
            $cells,
            $isOwnText,
        );
    }

    /** @return list<Definition> the columns of its texts */
    public function leaves(): array
    {
        return (
            $this->texts === null
                ? array_merge(...array_map(
                    static fn(self $inner): array => $inner->leaves(),
                    array_values($this->inner),
                ))
                : [$this->texts->definition]
        );
    }

    /** @return ?!Shape::XmlReading null if only PHP can read it */
    public function description(): ?array
    {
        $inner = array_map(static fn(self $each): ?array => $each->description(), array_values($this->inner));
        $texts = $this->texts === null ? [] : $this->texts->description();

        return (
            $texts === null || in_array(null, $inner, true)
                ? null
                : [
                    'is_declared' => $this->isDeclared,
                    'takes_markup' => $this->takesMarkup,
                    'items' => $this->items?->value,
                    ...$texts,
                    'inner' => array_values(array_filter($inner)),
                ]
        );
    }

    private static function inferred(Place $place, CellSample $cells): self
    {
        $item = $place->onlyChild(Names::ITEM);

        if ($item !== null) {
            $isMap = $item->holdsEntries();

            return self::container(
                $place->path,
                $isMap ? self::entry($item, $cells) : self::inferred($item, $cells),
                Items::Wrapped,
            );
        }

        return $place->members() === []
            ? self::inferredText($place, $cells)
            : self::structure($place, self::inferredFields($place, $cells), true);
    }

    private static function inferredText(Place $place, CellSample $cells): self
    {
        $texts = $place->isMixed
            ? $cells->declared(new Definition($place->column(), new StringType(), true))
            : $cells->inferred($place->column());

        return new self(
            $place->column(),
            $texts->definition->type(),
            true,
            false,
            texts: $texts,
            takesMarkup: $place->isMixed,
        );
    }

    /** @param array<array-key, self> $fields */
    private static function structure(Place $place, array $fields, bool $isNullable): self
    {
        $type = new StructureType(array_map(static fn(self $field): Type => $field->fullType(), $fields));

        return new self($place->path, $type, $isNullable, false, $fields, takesMarkup: $place->isMixed);
    }

    private static function entry(Place $place, CellSample $cells): self
    {
        $key = new Definition(Place::pathOf($place->path, Names::KEY), new StringType());
        $keys = new self($key->name(), $key->type(), false, false, texts: $cells->declared($key));

        return self::structure($place, [Names::KEY => $keys] + self::inferredFields($place, $cells), isNullable: false);
    }

    /** @param self $item only a map's entry cannot be null */
    private static function container(string $path, self $item, Items $items): self
    {
        $type = $item->isNullable
            ? new ListType($item->fullType())
            : new MapType(new StringType(), $item->inner[Names::VALUE]->fullType());

        return new self($path, $type, true, false, [$item], items: $items);
    }

    private function fullType(): Type
    {
        return $this->isNullable ? Types::optional($this->type) : $this->type;
    }
}
