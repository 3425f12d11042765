<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Decimals;

/** An exact number of `precision` digits, `scale` of them after the point. PHP sees a numeric string. */
final class DecimalType extends BaseType
{
    public const MAX_PRECISION = 38;

    public function __construct(
        public readonly int $precision,
        public readonly int $scale,
    ) {
        if ($precision < 1 || $precision > self::MAX_PRECISION || $scale < 0 || $scale > $precision) {
            throw new InvalidArgumentException(sprintf(
                'A decimal needs a precision from 1 to %d and a scale from 0 to the precision, but got (%d, %d).',
                self::MAX_PRECISION,
                $precision,
                $scale,
            ));
        }
    }

    public function isValid(mixed $value): bool
    {
        $number = is_string($value) ? Decimals::parse($value) : null;

        return (
            $number !== null
            && Decimals::compare($number, Decimals::round($number, $this->scale)) === 0
            && $this->holds($number)
        );
    }

    /** Rounds surplus decimals half away from zero, as SQL does. */
    public function cast(mixed $value): string
    {
        $number = match (true) {
            is_string($value) => Decimals::parse($value),
            is_int($value), is_bool($value) => (string) (int) $value,
            is_float($value) && is_finite($value) => Decimals::fromFloat($value),
            default => null,
        };
        $rounded = Decimals::round($number ?? throw new CastingException($value, $this), $this->scale);

        return $this->holds($rounded) ? $rounded : throw new CastingException($value, $this, 'it has too many digits');
    }

    /**
     * Whether the digits before the point of a plain decimal number fit.
     *
     * @internal
     */
    public function holds(string $number): bool
    {
        return strcspn(ltrim($number, '-0'), '.') <= ($this->precision - $this->scale);
    }

    public function toString(): string
    {
        return "decimal({$this->precision},{$this->scale})";
    }

    public function normalize(): array
    {
        return ['type' => 'decimal', 'precision' => $this->precision, 'scale' => $this->scale];
    }
}
