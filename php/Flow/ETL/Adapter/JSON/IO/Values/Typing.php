<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/** @internal Chooses the type that holds the values of a shape. */
final class Typing
{
    private static ?StringType $onlyStrings = null;

    /** @param bool $dropsStrays whether a few values of another kind may be left to become bad records */
    public function __construct(
        private readonly SchemaInference $inference,
        private readonly bool $dropsStrays,
    ) {}

    /**
     * Any other string type takes a number or an array as its text. This one, known by its identity, stands where
     * such a value would have led to another type had it been in the sample.
     */
    public static function onlyStrings(): StringType
    {
        return self::$onlyStrings ??= new StringType();
    }

    /** @param array<array-key, Shape> $shapes by column */
    public function schema(array $shapes): Schema
    {
        $definitions = [];

        foreach ($shapes as $name => $shape) {
            $definitions[] = new Definition((string) $name, $this->of($shape), true);
        }

        return new Schema(...$definitions);
    }

    private function of(Shape $shape): Type
    {
        if ($this->inference->allStrings) {
            return new StringType();
        }

        $tally = $this->tally($shape);
        $candidates = $tally->isOnly(Tally::CONTAINERS)
            ? [$this->container($shape), new JsonType()]
            : $tally->scalarTypes();

        foreach ($candidates as $type) {
            if ($type !== null && $this->inference->allows(ColumnKind::of($type))) {
                return $type;
            }
        }

        return $tally->count() === 0 ? self::onlyStrings() : $tally->text();
    }

    private function container(Shape $shape): ?Type
    {
        if ($shape->tally()->count(Tally::OBJECT) === 0) {
            $element = $this->shared($shape->element);

            return $element === null ? null : new ListType($element);
        }

        // PHP encodes an empty map as [], so that goes with objects, but an array with elements does not.
        if ($shape->element !== null) {
            return null;
        }

        if ($shape->anyField !== null) {
            $value = $this->shared($shape->anyField);

            return $value === null ? null : new MapType(new StringType(), $value);
        }

        return $shape->fields === [] ? null : $this->object($shape->fields);
    }

    /** @param non-empty-array<array-key, Shape> $fields */
    private function object(array $fields): Type
    {
        $types = array_map(fn(Shape $field): Type => new OptionalType($this->of($field)), $fields);
        $first = array_values($types)[0];

        if (array_filter($types, static fn(Type $type): bool => !Types::equal($type, $first)) !== []) {
            return new StructureType($types);
        }

        $value = $this->common($fields, $first);

        return Types::equal($value, $first) ? new MapType(new StringType(), $value, $types) : new StructureType($types);
    }

    /**
     * Equal types may differ in what their strings take, so a map's values are typed from all its fields at once.
     *
     * @param non-empty-array<array-key, Shape> $fields
     * @param Type $each the type that each has by itself
     */
    private function common(array $fields, Type $each): Type
    {
        $all = Shape::merged($fields);
        return new OptionalType(match (true) {
            !Types::bare($each) instanceof StringType => $this->of($all),
            $all->tally()->count(~Tally::STRINGS) === 0 => self::onlyStrings(),
            default => new StringType(),
        });
    }

    /** The type of all elements or members, if they have one besides their text. */
    private function shared(?Shape $shape): ?OptionalType
    {
        if ($shape === null || !$this->tally($shape)->isUniform()) {
            return null;
        }

        $type = $this->of($shape);
        $isPlainText = $type instanceof StringType && $type->misordering === null;

        return new OptionalType($isPlainText && $shape->tally()->isOnly(Tally::STRINGS) ? self::onlyStrings() : $type);
    }

    private function tally(Shape $shape): Tally
    {
        return $this->dropsStrays ? $shape->tally()->withoutStrays() : $shape->tally();
    }
}
