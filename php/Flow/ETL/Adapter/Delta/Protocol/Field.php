<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * A column of a table, or a part of one. A list has one child, and a map two.
 *
 * @internal
 */
final readonly class Field
{
    private const BITS = ['byte' => 8, 'short' => 16, 'integer' => 32, 'float' => 32];

    /**
     * @param string $kind a primitive type as the log spells it, or else `struct`, `array` or `map`
     * @param list<self> $children
     * @param array<array-key, mixed> $metadata
     * @param string $storedName what files, partition values and statistics call it
     */
    private function __construct(
        public string $name,
        public string $kind,
        public bool $isNullable,
        public array $children,
        public array $metadata,
        public string $storedName,
        public ?int $id,
    ) {}

    public static function parse(Record $json, bool $isMapped): self
    {
        $type = is_string($json->values['type'] ?? null) ? $json : $json->record('type') ?? $json;
        $part = static fn(string $name, string $key, bool $isNullable): Record => $type->with([
            'name' => $name,
            'type' => $type->values[$key] ?? null,
            'nullable' => $isNullable,
            'metadata' => null,
        ]);
        $children = match ($type->text('type')) {
            'struct' => $type->records('fields'),
            'array' => [$part('element', 'elementType', $type->flag('containsNull', true))],
            'map' => [
                $part('key', 'keyType', false),
                $part('value', 'valueType', $type->flag('valueContainsNull', true)),
            ],
            default => [],
        };
        $mapping = $isMapped ? $json->record('metadata') : null;

        return new self(
            $json->text('name'),
            $type->text('type'),
            $json->flag('nullable', true),
            array_map(static fn(Record $child): self => self::parse($child, $isMapped), $children),
            $json->record('metadata')->values ?? [],
            $mapping?->text('delta.columnMapping.physicalName') ?? $json->text('name'),
            $mapping?->number('delta.columnMapping.id'),
        );
    }

    /** Whether it stores values of this type as they are, or else UUIDs as their text. */
    public function accepts(Type $type): bool
    {
        [$type, $own] = [Types::bare($type), $this->type()];
        $parts = self::partsOf($type);
        $unfit = array_filter(
            $this->children,
            static fn(self $child): bool => !isset($parts[$child->name]) || !$child->accepts($parts[$child->name]),
        );

        return match (ColumnKind::of($type)) {
            ColumnKind::Null => $this->isNullable,
            ColumnKind::Json, ColumnKind::Enum, ColumnKind::Zone, ColumnKind::Markup, ColumnKind::Uuid => $this->kind
                === 'string',
            ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => ColumnKind::of($type) === ColumnKind::of($own)
                && count($parts) === count($this->children)
                && $unfit === [],
            default => Physical::sameLayout($type, $own),
        };
    }

    public function definition(): Definition
    {
        return new Definition($this->name, $this->type(), $this->isNullable);
    }

    /** @return list<self> this field and all within it */
    public function flattened(): array
    {
        return array_merge([$this], ...array_map(
            static fn(self $child): array => $child->flattened(),
            $this->children,
        ));
    }

    /** Whether a column type holds its own values, whatever those of its children. */
    public function isKnown(): bool
    {
        return match ($this->kind) {
            'struct', 'array' => true,
            'map' => in_array($this->children[0]->kind, ['string', 'long', 'integer', 'short', 'byte'], true),
            default => $this->primitive() !== null,
        };
    }

    /** @return !Shape::Field */
    public function native(): array
    {
        $children = array_map(static fn(self $child): array => $child->native(), $this->children);

        /** @var !Shape::Field */
        return [
            'name' => $this->storedName,
            'type' => match ($this->kind) {
                'struct' => ['kind' => 'structure', 'fields' => $children],
                'array' => ['kind' => 'list', 'element' => $children[0]],
                'map' => ['kind' => 'map', 'key' => $children[0], 'value' => $children[1]],
                default => NativeType::describe($this->type()),
            },
            'nullable' => $this->isNullable,
            'is_local' => $this->kind === 'timestamp_ntz',
            'id' => $this->id,
            'bits' => $this->bits(),
        ];
    }

    /** The width of a number, if it is less than 64. */
    public function bits(): ?int
    {
        return self::BITS[$this->kind] ?? null;
    }

    /** Whether values of a type that it accepts have to be converted before they are stored. */
    public function needsCast(Type $type): bool
    {
        $parts = self::partsOf(Types::bare($type));

        foreach (array_keys($parts) as $position => $name) {
            if (
                (string) $name !== $this->children[$position]->name
                || $this->children[$position]->needsCast($parts[$name])
            ) {
                return true;
            }
        }

        return ColumnKind::of($type) === ColumnKind::Uuid;
    }

    /** Without its own nullability. */
    public function type(): Type
    {
        $types = array_map(static fn(self $child): Type => $child->isNullable
            ? Types::optional($child->type())
            : $child->type(), $this->children);

        return match ($this->kind) {
            'struct' => new StructureType(array_combine(array_column($this->children, 'name'), $types)),
            'array' => new ListType($types[0]),
            'map' => new MapType($types[0], $types[1]),
            default => $this->primitive() ?? new NullType(),
        };
    }

    /** @return array<array-key, Type> under the names that children have */
    private static function partsOf(Type $type): array
    {
        return match (true) {
            $type instanceof StructureType => $type->elements(),
            $type instanceof ListType => ['element' => $type->element()],
            $type instanceof MapType => ['key' => $type->key(), 'value' => $type->value()],
            default => [],
        };
    }

    private function primitive(): ?Type
    {
        $digits = [];

        return match ($this->kind) {
            'long', 'integer', 'short', 'byte' => new IntegerType(),
            'double', 'float' => new FloatType(),
            'string' => new StringType(),
            'binary' => new BinaryType(),
            'boolean' => new BooleanType(),
            'date' => new DateType(),
            'timestamp' => new DateTimeType(),
            'timestamp_ntz' => DateTimeType::assumedUtc(),
            'void' => new NullType(),
            default => preg_match('/^decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)$/D', $this->kind, $digits) === 1
                ? new DecimalType((int) $digits[1], (int) $digits[2])
                : null,
        };
    }
}
