<?php

declare(strict_types=1);

namespace Flow\ETL\API\Looking;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * `describe()`: one aggregate computes all the figures, and its one row becomes a list for each figure, and those a row for each column.
 *
 * @internal
 */
final class Summary
{
    private const QUARTILES = ['p25' => 0.25, 'median' => 0.5, 'p75' => 0.75];

    private const NUMBERS = [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal];

    private const ORDERED = [
        ColumnKind::Integer,
        ColumnKind::Float,
        ColumnKind::Decimal,
        ColumnKind::String,
        ColumnKind::Date,
        ColumnKind::DateTime,
        ColumnKind::Time,
    ];

    public static function of(DataFrame $frame, Schema $schema): DataFrame
    {
        [$columns, $aggregates, $cells] = [[], [new Count(name: 'rows')], []];

        foreach ($schema->all() as $position => $column) {
            [$operands, $figures] = self::figures($column, $position);
            array_push($columns, ...$operands);
            array_push($aggregates, ...$figures);
            $cells[] = self::cells($column, $position);
        }

        $lists = [];

        foreach (self::output()->all() as $figure) {
            $none = Literal::ofPhysical($figure->type(), null);
            $items = array_map(static fn(array $row): ScalarFunction => $row[$figure->name()] ?? $none, $cells);
            $lists[$figure->name()] = $items === []
                ? Literal::ofPhysical(new ListType($figure->type()), [])
                : Items::listOf('describe()', $items);
        }

        return $frame->select($columns)->aggregate($aggregates)->select($lists);
    }

    /** @return array<string, ScalarFunction> the figures that a column has, from the aggregates */
    private static function cells(Definition $column, int $position): array
    {
        $kind = ColumnKind::of($column->type());
        $figure = static fn(string $name): ColumnReference => new ColumnReference("{$name} {$position}");
        $cells = [
            'column' => new Literal($column->name()),
            'type' => new Literal($column->type()->toString()),
            'count' => $figure('count'),
            'nulls' => (new ColumnReference('rows'))->minus($figure('count')),
            ...($kind->isNested() ? [] : ['distinct' => $figure('distinct')]),
        ];

        foreach (in_array($kind, self::NUMBERS, true)
            ? ['mean', 'stddev', ...array_keys(self::QUARTILES)]
            : [] as $name) {
            $cells[$name] = $figure($name);
        }

        foreach (in_array($kind, self::ORDERED, true) ? ['min', 'max'] : [] as $name) {
            $cells[$name] = $kind === ColumnKind::Date
                ? $figure($name)->dateFormat('Y-m-d')
                : $figure($name)->cast('string');
        }

        return $cells;
    }

    /** @return array{list<ScalarFunction>, list<AggregatingFunction>} what to select for a column, and the aggregates of that */
    private static function figures(Definition $column, int $position): array
    {
        [$kind, $cells] = [ColumnKind::of($column->type()), new ColumnReference($column->name())];
        $value = static fn(string $figure): ColumnReference => new ColumnReference(
            "value {$position}",
            "{$figure} {$position}",
        );
        $number = static fn(string $figure): ColumnReference => new ColumnReference(
            "number {$position}",
            "{$figure} {$position}",
        );
        // The cast says that text order is meant, also of numbers that are kept as text.
        $operands = [($kind === ColumnKind::String ? $cells->cast('string') : $cells)->as("value {$position}")];
        $figures = [new Count($value('count')), ...($kind->isNested() ? [] : [new CountDistinct($value('distinct'))])];

        if (in_array($kind, self::ORDERED, true)) {
            array_push($figures, new Min($value('min')), new Max($value('max')));
        }

        if (in_array($kind, self::NUMBERS, true)) {
            $operands[] = $cells->cast('float')->as("number {$position}");
            array_push($figures, new Average($number('mean')), new StandardDeviation($number('stddev')));

            foreach (self::QUARTILES as $figure => $fraction) {
                $figures[] = new Quantile($number($figure), $fraction);
            }
        }

        return [$operands, $figures];
    }

    private static function output(): Schema
    {
        [$text, $count, $float] = [new StringType(), new IntegerType(), new FloatType()];

        return new Schema(
            new Definition('column', $text),
            new Definition('type', $text),
            new Definition('count', $count),
            new Definition('nulls', $count),
            new Definition('distinct', $count, true),
            new Definition('mean', $float, true),
            new Definition('stddev', $float, true),
            new Definition('min', $text, true),
            new Definition('p25', $float, true),
            new Definition('median', $float, true),
            new Definition('p75', $float, true),
            new Definition('max', $text, true),
        );
    }
}
