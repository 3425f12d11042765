<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Window;

use Closure;
use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Time\DateUnit;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Temporal;

/**
 * What one end of a range adds to a row's key.
 *
 * @internal
 */
final class Reach
{
    private const DAY = Temporal::SECONDS_PER_DAY * Temporal::SECOND;

    /** @param int|float|string $distance a physical value of the key's type, or a number of `$unit`, whose length varies */
    private function __construct(
        public readonly Definition $key,
        public readonly int|float|string $distance,
        public readonly ?DateUnit $unit = null,
    ) {}

    public static function of(FrameBound $bound, Definition $key, bool $isEnd, bool $descending): self
    {
        [$type, $unit] = [$key->type(), $bound->unit];
        $kind = ColumnKind::of($type);
        $refusal = static fn(string $advice): InvalidArgumentException => new InvalidArgumentException(
            "rangeBetween() cannot go by {$bound->text} in column \"{$key->name()}\" of type {$type->toString()}. {$advice}.",
        );
        $advice = match ($kind) {
            ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal => $unit === null ? null : 'Leave the unit out',
            ColumnKind::Date => $unit?->isElapsed() === true ? 'Count days or more, or cast it to a datetime' : null,
            ColumnKind::DateTime => $unit === null ? "Give a unit, as in preceding(6, 'days')" : null,
            ColumnKind::Time => $unit?->isElapsed() === true
                ? null
                : "Give hours or less, as in preceding(5, 'minutes')",
            default => 'Order the window by a number, a date or a time, or use rowsBetween()',
        };

        if ($advice !== null) {
            throw $refusal($advice);
        }

        $direction = $descending ? '-1' : '1';

        if ($kind === ColumnKind::Float) {
            $distance = floatval(Decimals::multiply((string) $bound->distance, $direction));

            return is_finite($distance) ? new self($key, $distance) : throw $refusal('That is too far');
        }

        $isZoned = $type instanceof DateTimeType && $type->zone() !== Temporal::utc();
        $varies = $unit?->measure() === 'months' || $unit?->measure() === 'days' && $isZoned;
        $length = $varies
            ? 1
            : ($unit?->length() ?? 1) * ($unit?->measure() === 'days' && $type instanceof DateTimeType ? self::DAY : 1);

        // No key lies between two steps of its scale, so the frame ends at the last step within it.
        $distance = Decimals::multiply(
            Decimals::round(
                Decimals::multiply((string) $bound->distance, (string) $length),
                $type instanceof DecimalType ? $type->scale : 0,
                $isEnd ? Rounding::FLOOR : Rounding::CEILING,
            ),
            $direction,
        );

        return match (true) {
            $type instanceof DecimalType
                && (new DecimalType(DecimalType::MAX_PRECISION, $type->scale))->holds($distance)
                => new self($key, $distance),
            !$type instanceof DecimalType
                && (string) (int) $distance === $distance
                && (!$varies || abs((int) $distance) < (1 << 32))
                => new self($key, (int) $distance, $varies ? $unit : null),
            default => throw $refusal('That is too far'),
        };
    }

    /** @return Closure(int|float|string): (int|float|string) gives an infinity where no key can be */
    public function adding(): Closure
    {
        [$distance, $type] = [$this->distance, $this->key->type()];

        if (is_string($distance)) {
            return static fn(int|float|string $key): string => Decimals::add((string) $key, $distance);
        }

        if (is_float($distance)) {
            return static fn(int|float|string $key): float => (float) $key + $distance;
        }

        $beyond = $distance < 0 ? -INF : INF;
        $add = $this->unit?->adding($distance, $type instanceof DateTimeType ? $type->zone() : Temporal::utc());
        $size = $type instanceof DateTimeType ? 1 : self::DAY;

        return static function (int|float|string $key) use ($distance, $add, $size, $beyond): int|float {
            /** @var int|float|null $sum */
            $sum = $add === null ? (int) $key + $distance : $add((int) $key * $size);

            return is_int($sum) ? intdiv($sum, $add === null ? 1 : $size) : $beyond;
        };
    }
}
