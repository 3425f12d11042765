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
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\BoundStep;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Temporal;

/**
 * `describe()`: one aggregate computes all the figures, and this step turns its one row into a row for each column.
 *
 * @internal
 */
final class Summary implements Transformer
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

    private function __construct(
        private readonly Schema $described,
    ) {}

    public static function of(DataFrame $frame, Schema $schema): DataFrame
    {
        [$columns, $aggregates] = [[], [new Count(name: 'rows')]];

        foreach ($schema->all() as $position => $column) {
            [$operands, $figures] = self::figures($column, $position);
            array_push($columns, ...$operands);
            array_push($aggregates, ...$figures);
        }

        return $frame->select($columns)->aggregate($aggregates)->with(new self($schema));
    }

    public function bind(Schema $input): BoundStep
    {
        return new BoundStep($this, self::output());
    }

    public function transform(Rows $rows, Backend $backend): Rows
    {
        [$figures, $summary] = [$rows->values(0), []];

        foreach ($this->described->all() as $position => $column) {
            $row = ['column' => $column->name(), 'type' => $column->type()->toString()];

            foreach (['count', 'distinct', 'mean', 'stddev', ...array_keys(self::QUARTILES)] as $figure) {
                $row[$figure] = $figures["{$figure} {$position}"] ?? null;
            }

            $summary[] = $row
            + [
                'nulls' => (int) $figures['rows'] - (int) $figures["count {$position}"],
                'min' => self::text($rows, "min {$position}"),
                'max' => self::text($rows, "max {$position}"),
            ];
        }

        return RowArrays::toRows($summary, self::output(), $backend);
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

    private static function text(Rows $rows, string $name): ?string
    {
        $column = $rows->schema()->has($name) ? $rows->column($name) : null;

        return match (true) {
            $column === null, $column->isNull(0) => null,
            ColumnKind::of($column->type()) === ColumnKind::Time => Temporal::clock((int) $column->at(0)),
            default => CellText::column($column->type(), $column->physicals())[0],
        };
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
