<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use DateInterval;
use DateTimeInterface;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Temporal;

final class IntegerType extends BaseType
{
    private const TWO_TO_THE_63 = 9_223_372_036_854_775_808.0;

    public function isValid(mixed $value): bool
    {
        return is_int($value);
    }

    public function cast(mixed $value): int
    {
        return match (true) {
            is_int($value) => $value,
            is_string($value) => $this->fromText($value),
            is_float($value) => $value >= -self::TWO_TO_THE_63 && $value < self::TWO_TO_THE_63
                ? (int) $value
                : throw $this->outOfRange($value),
            is_bool($value) => (int) $value,
            $value instanceof DateTimeInterface => $value->getTimestamp(),
            $value instanceof DateInterval => intdiv(Temporal::intervalMicros($value), Temporal::SECOND),
            default => throw new CastingException($value, $this),
        };
    }

    public function toString(): string
    {
        return 'integer';
    }

    private function fromText(string $text): int
    {
        if ((string) (int) $text === $text) {
            return (int) $text;
        }

        // Truncating the digits keeps integers beyond 2^53 exact, which a float would not.
        $whole = explode('.', Decimals::parse($text) ?? throw new CastingException($text, $this))[0];

        return $whole === '-0' || (string) (int) $whole === $whole ? (int) $whole : throw $this->outOfRange($text);
    }

    private function outOfRange(string|float $value): CastingException
    {
        return new CastingException($value, $this, 'it is outside the 64-bit range');
    }
}
