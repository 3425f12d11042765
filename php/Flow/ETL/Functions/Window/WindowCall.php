<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Window;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;

/**
 * A window function with its arguments.
 *
 * @internal
 */
final class WindowCall implements WindowFunction
{
    /** @param ?AggregatingFunction $aggregate the one that is applied to each frame */
    public function __construct(
        public readonly WindowKind $kind,
        public readonly ?ScalarFunction $argument = null,
        public readonly ?AggregatingFunction $aggregate = null,
        public readonly int $offset = 0,
        private readonly mixed $default = null,
        private readonly ?Window $window = null,
        public readonly bool $ignoresNulls = false,
    ) {}

    /** Refuses a function that cannot run as it is. */
    public static function complete(WindowFunction $function): self
    {
        $call = $function instanceof self
            ? $function
            : throw self::withoutWindow(strtolower(Expressions::shortName($function)));
        $ranks = $call->aggregate === null && $call->argument === null;

        return $call->window()->order === [] && $ranks
            ? throw new InvalidArgumentException("{$call->kind->value}() needs an order. Add orderBy() to its window.")
            : $call;
    }

    public function window(): Window
    {
        return $this->window ?? throw self::withoutWindow($this->kind->value);
    }

    public function over(Window $window): self
    {
        return new self(
            $this->kind,
            $this->argument,
            $this->aggregate,
            $this->offset,
            $this->default,
            $window,
            $this->ignoresNulls,
        );
    }

    public function of(ScalarFunction $argument): self
    {
        return new self(
            $this->kind,
            $argument,
            $this->aggregate,
            $this->offset,
            $this->default,
            $this->window,
            $this->ignoresNulls,
        );
    }

    /** Whether its values depend on the order of rows that its window leaves tied. */
    public function seesTies(): bool
    {
        return match ($this->kind) {
            WindowKind::Rank, WindowKind::DenseRank => false,
            WindowKind::Count,
            WindowKind::Sum,
            WindowKind::Average,
            WindowKind::Min,
            WindowKind::Max,
            WindowKind::Median,
            WindowKind::Quantile,
            WindowKind::Deviation,
            WindowKind::Correlation,
                => $this->window()->splitsTies(),
            default => true,
        };
    }

    /** What lag() and lead() give beyond the partition, as a physical value of the argument's type. */
    public function defaultAs(Type $type): mixed
    {
        $given = Expressions::of($this->default);

        if (!$given instanceof Literal) {
            throw new InvalidArgumentException(
                "The default of {$this->kind->value}() must be a plain value. For an expression, use coalesce() on the result.",
            );
        }

        $given = $given->settle();
        $cast = $given->physical === null ? $given : Cast::implicit($given, $type);
        $isRounded =
            in_array(ColumnKind::of($type), [ColumnKind::Integer, ColumnKind::Decimal], true)
            && $cast instanceof Literal
            && is_numeric($given->value)
            && is_numeric($cast->physical)
            && (float) $given->value !== (float) $cast->physical;

        return $cast instanceof Literal && !$isRounded
            ? $cast->physical
            : throw new InvalidArgumentException(
                "The default of {$this->kind->value}(), {$given->toString()}, does not fit {$type->toString()}. Convert the column with cast().",
            );
    }

    private static function withoutWindow(string $function): InvalidArgumentException
    {
        return new InvalidArgumentException("{$function}() needs a window. Add ->over(window()).");
    }
}
