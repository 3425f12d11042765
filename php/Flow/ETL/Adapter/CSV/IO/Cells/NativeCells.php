<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\NumericStringType;

/** @internal What the engine is told of cells of text. */
final class NativeCells
{
    private const KINDS = [
        'string',
        'binary',
        'integer',
        'float',
        'decimal',
        'boolean',
        'date',
        'datetime',
        'time',
        'uuid',
        'json',
    ];

    public static function hasParser(Type $type): bool
    {
        return in_array(ColumnKind::of($type)->value, self::KINDS, true) && !$type instanceof NumericStringType;
    }

    /**
     * @param ?UntypedColumns $untyped null under a declared schema
     * @return !Shape::ParsingReading|null
     */
    public static function reading(Definition $column, ?UntypedColumns $untyped): array|string|null
    {
        $type = $column->type();

        return match (true) {
            $type instanceof DateTimeType && $type->zone()->getName() !== 'UTC' => ['zone' => Zones::of($type)],
            $untyped?->isDeclared($column->name()) === false
                && $type instanceof DateTimeType
                && $type !== DateTimeType::partlyAssumedUtc()
                => $type === DateTimeType::assumedUtc() ? 'without_offset' : 'with_offset',
            $untyped?->has($column->name()) === true => ['untyped' => [
                'is_text_left_out' => $untyped->passesOverText(),
            ]],
            default => null,
        };
    }

    /** @return !Shape::ParsingRules */
    public static function rules(ReadOptions $options, bool $hasMarkers): array
    {
        return [
            'empty_to_null' => $options->emptyToNull,
            'null_values' => array_map(base64_encode(...), $options->nullValues),
            'verbatim' => $options->verbatim,
            'markers' => $hasMarkers ? Markers::ALL : null,
        ];
    }
}
