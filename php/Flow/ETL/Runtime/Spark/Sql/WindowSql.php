<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Aggregate\ExtremeBy;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Window\RangeFrame;
use Flow\ETL\Functions\Window\Reach;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Operators\Processor\WindowProcessor;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Value\Decimals;

/**
 * A window function with its OVER clause. Where ties matter, the order of the rows breaks them, as our stable sort does.
 *
 * @internal
 */
final class WindowSql
{
    /** Spark counts the rows of a frame in 32 bits. Its grammar takes no arguments there. */
    private const FARTHEST = 1 << 30;

    private const WHOLE = 'ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING';

    /** @var list<OrderKey> */
    private readonly array $order;

    private readonly string $argument;

    private function __construct(
        private readonly WindowProcessor $step,
        private readonly Scope $scope,
    ) {
        $this->order = array_map(static fn(SortColumn $column): OrderKey => OrderKey::of(
            $column,
            $scope,
        ), $step->order);
        $this->argument = $step->argument === null ? '' : $scope->column($step->input()->names()[$step->argument]);
    }

    /** @throws Unsendable */
    public static function of(WindowProcessor $step, Scope $scope): string
    {
        [$window, $aggregate] = [new self($step, $scope), $step->call->aggregate];

        return match (true) {
            $aggregate instanceof First, $aggregate instanceof Last => $window->edge(
                $aggregate instanceof Last,
                $aggregate->ignoresNulls,
            ),
            $aggregate instanceof ExtremeBy => $window->extreme($aggregate->largest),
            $aggregate !== null => (new SummarySql($scope, $window->frame()))->of($aggregate),
            $step->argument !== null => $window->shifted(),
            default => "bigint({$step->kind->value}()"
                . $window->over($step->kind === WindowKind::RowNumber ? $window->total() : $window->order)
                . ')',
        };
    }

    /** @return list<OrderKey> an order with no ties */
    private function total(): array
    {
        return [...$this->order, ...$this->scope->order()];
    }

    /**
     * @param list<OrderKey> $order
     * @param list<OrderKey> $within further keys of the partition
     */
    private function over(array $order, string $frame = '', array $within = []): string
    {
        $keys = [
            ...array_map($this->scope->column(...), $this->step->call->window()->partitions),
            ...array_column($within, 'sql'),
        ];
        $terms = array_map(static fn(OrderKey $key): string => $key->term(), $order);

        return (
            ' OVER ('
            . ($keys === [] ? '' : 'PARTITION BY ' . implode(', ', $keys) . ' ')
            . rtrim('ORDER BY ' . ($terms === [] ? 'TRUE' : implode(', ', $terms)) . " {$frame}")
            . ')'
        );
    }

    /** The clause for a function that does not mind which way its frame is read. */
    private function frame(): string
    {
        $frame = $this->step->frame;

        return match (true) {
            $frame instanceof RangeFrame => $this->range($frame),
            $frame->throughTies => $this->over($this->order),
            $frame->start === null && $frame->end === null => $this->over([], self::WHOLE),
            default => $this->bounded('ROWS', $this->total(), self::rows($frame->start), self::rows($frame->end)),
        };
    }

    /**
     * Spark goes through the rest of a partition again for each row, so such a frame is read backwards.
     *
     * @param list<OrderKey> $order
     * @param ?string $start a distance from the current row; null if unbounded
     */
    private function bounded(string $unit, array $order, ?string $start, ?string $end): string
    {
        if ($start !== null && $end === null) {
            return $this->bounded(
                $unit,
                array_map(static fn(OrderKey $key): OrderKey => $key->reversed(), $order),
                null,
                Decimals::multiply($start, '-1'),
            );
        }

        $suffix = $unit === 'RANGE' ? 'BD' : '';
        $bound = static fn(?string $distance, string $side): string => match (
            $distance === null ? null : Decimals::compare($distance, '0')
        ) {
            null => "UNBOUNDED {$side}",
            0 => 'CURRENT ROW',
            1 => "{$distance}{$suffix} FOLLOWING",
            default => ltrim((string) $distance, '-') . "{$suffix} PRECEDING",
        };

        return $start !== null && Decimals::compare($start, $end) > 0
            ? throw new Unsendable('Spark refuses a frame that can hold no row')
            : $this->over($order, "{$unit} BETWEEN {$bound($start, 'PRECEDING')} AND {$bound($end, 'FOLLOWING')}");
    }

    private static function rows(?int $distance): ?string
    {
        return match (true) {
            $distance === null => null,
            abs($distance) <= self::FARTHEST => (string) $distance,
            default => throw new Unsendable('Spark has no window that reaches so many rows'),
        };
    }

    private function range(RangeFrame $frame): string
    {
        [$order, $distances] = [$this->order, []];

        foreach ($frame->ends as $reach) {
            if (!$reach instanceof Reach) {
                $distances[] = $reach === 'ties' ? '0' : null;

                continue;
            }

            $order = [new OrderKey(
                self::number($reach, $this->order[0]->sql),
                $frame->descending,
                $this->order[0]->nullsLast,
            )];
            $distances[] = Decimals::multiply((string) $reach->distance, $frame->descending ? '-1' : '1');
        }

        return $this->bounded('RANGE', $order, $distances[0], $distances[1]);
    }

    /** The key in the units of the distance, with room to add that. */
    private static function number(Reach $reach, string $key): string
    {
        $type = $reach->key->type();

        return match (true) {
            $reach->unit !== null => throw new Unsendable(
                'Spark has no exact match for a range of months, or of days in a zone',
            ),
            $type instanceof DecimalType && $type->precision <= 30 && strlen((string) $reach->distance) <= 30
                => "CAST({$key} AS DECIMAL(32,{$type->scale}))",
            $type instanceof IntegerType => "CAST({$key} AS DECIMAL(21,0))",
            $type instanceof DateType => "CAST(unix_date({$key}) AS DECIMAL(21,0))",
            $type instanceof DateTimeType => "CAST(unix_micros({$key}) AS DECIMAL(21,0))",
            default => throw new Unsendable('Spark has no exact match for a range of floats or of long decimals'),
        };
    }

    private function shifted(): string
    {
        [$step, $offset] = [$this->step, self::rows($this->step->call->offset)];
        $default = LiteralSql::of(
            $step->output()->all()[$step->index]->type(),
            $step->default,
            $this->scope->arguments,
        );

        return $offset === '0'
            ? $this->argument
            : "{$step->kind->value}({$this->argument}, {$offset}, {$default})"
            . ($step->call->ignoresNulls ? ' IGNORE NULLS' : '')
            . $this->over($this->total());
    }

    private function edge(bool $last, bool $ignoresNulls): string
    {
        [$frame, $x] = [$this->step->frame, $this->argument];
        $pick = static fn(bool $last): string => (
            ($last ? 'last' : 'first') . "({$x}, " . ($ignoresNulls ? 'TRUE)' : 'FALSE)')
        );

        if ($frame instanceof RangeFrame) {
            throw new Unsendable('Spark has no exact match for first() and last() over a range');
        }

        if (!$frame->throughTies) {
            $isBackwards = $frame->start !== null && $frame->end === null;

            return (
                $pick($last !== $isBackwards)
                . $this->bounded('ROWS', $this->total(), self::rows($frame->start), self::rows($frame->end))
            );
        }

        // The frame ends with the row's ties, and these have an order too.
        $tied = $pick($last) . $this->over($this->scope->order(), self::WHOLE, $this->order);
        $soFar = $pick($last) . $this->bounded('ROWS', $this->total(), null, '0');

        return match (true) {
            !$ignoresNulls => $last ? $tied : $soFar,
            default => $last ? "coalesce({$tied}, {$soFar})" : "coalesce({$soFar}, {$tied})",
        };
    }

    private function extreme(bool $largest): string
    {
        [$step, $frame] = [$this->step, $this->step->frame];

        if ($frame instanceof RangeFrame || $frame->throughTies || $frame->start !== null || $frame->end !== null) {
            throw new Unsendable("{$step->kind->value}() is sent over whole partitions only");
        }

        $type = $step->input()->all()[(int) $step->argument]->type();
        [$value, $rank] = [
            ContainerSql::field($this->argument, $type, 0),
            ContainerSql::field($this->argument, $type, 1),
        ];

        return (
            "first(IF({$rank} IS NULL, NULL, {$value}))"
            . $this->over([new OrderKey($rank, $largest, nullsLast: true), ...$this->total()], self::WHOLE)
        );
    }
}
