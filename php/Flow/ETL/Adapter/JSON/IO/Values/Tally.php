<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use Flow\Types\Type;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/** @internal How many values of each kind were seen at one place, and the scalar types that hold them. */
final class Tally
{
    public const NULL = 0;
    public const BOOLEAN = 1;
    public const INTEGER = 2;
    public const INTEGER_BEYOND_FLOAT = 4;
    public const INTEGER_BEYOND_64_BITS = 8;
    public const FLOAT = 16;
    public const FRACTION_BEYOND_FLOAT = 32;
    public const TEXT = 64;
    public const QUOTED_NUMBER = 128;
    public const REGIONAL_DATE = 256;
    public const ARRAY = 512;
    public const OBJECT = 1024;

    public const CONTAINERS = self::ARRAY | self::OBJECT;
    public const STRINGS = self::TEXT | self::QUOTED_NUMBER | self::REGIONAL_DATE;

    private const INTEGERS = self::INTEGER | self::INTEGER_BEYOND_FLOAT;
    private const FRACTIONS = self::FLOAT | self::FRACTION_BEYOND_FLOAT;
    public const NUMBERS = self::INTEGERS | self::INTEGER_BEYOND_64_BITS | self::FRACTIONS;

    /** @param array<int, int> $counts by kind */
    public function __construct(
        private readonly array $counts,
        private readonly Digits $digits,
    ) {}

    public static function kindOfNumber(string $text): int
    {
        $isFloat = Numbers::float($text, mayRound: false) !== null;

        return match (true) {
            strpbrk($text, '.eE') !== false || $text === '-0' => $isFloat ? self::FLOAT : self::FRACTION_BEYOND_FLOAT,
            Numbers::integer($text) === null => self::INTEGER_BEYOND_64_BITS,
            default => $isFloat ? self::INTEGER : self::INTEGER_BEYOND_FLOAT,
        };
    }

    /** The values that are not null, of these kinds or of all. */
    public function count(int $kinds = -1): int
    {
        return array_sum(array_filter(
            $this->counts,
            static fn(int $kind): bool => ($kind & $kinds) !== 0,
            ARRAY_FILTER_USE_KEY,
        ));
    }

    public function isOnly(int $kinds): bool
    {
        return $this->count($kinds) > 0 && $this->count(~$kinds) === 0;
    }

    /** Whether the values have a type in common other than their text. */
    public function isUniform(): bool
    {
        return array_filter([self::STRINGS, self::BOOLEAN, self::NUMBERS, self::CONTAINERS], $this->isOnly(...)) !== [];
    }

    /** Whether the type depends on how numbers are spelled, which their decoded values do not tell. */
    public function needsDigits(): bool
    {
        return (
            $this->count(self::NUMBERS) > 0
            && $this->isMostlyNumbers()
            && !$this->isOnly(self::INTEGERS)
            && !$this->isOnly(self::INTEGER | self::FLOAT)
        );
    }

    /** @return list<?Type> the best first */
    public function scalarTypes(): array
    {
        return match (true) {
            $this->isOnly(self::BOOLEAN) => [new BooleanType()],
            $this->isOnly(self::INTEGER) => [new IntegerType(), new FloatType()],
            $this->isOnly(self::INTEGERS) => [new IntegerType()],
            $this->isOnly(self::INTEGER | self::FLOAT) => [new FloatType()],
            $this->isOnly(self::NUMBERS) && $this->count(self::FRACTIONS) > 0 => [$this->digits->decimal()],
            default => [],
        };
    }

    public function text(): StringType
    {
        if ($this->isOnly(self::REGIONAL_DATE)) {
            return new StringType(
                misordering: "Its dates do not start with the year. Convert them with a format, as in toDate('d/m/Y').",
            );
        }

        if (!$this->isMostlyNumbers() || $this->digits->sortAsText()) {
            return new StringType();
        }

        $cause = match (true) {
            $this->isOnly(self::NUMBERS) => 'Its numbers have too many digits for an integer or a float',
            $this->isOnly(self::STRINGS) => 'Its numbers are in quotes in the JSON',
            default => 'The JSON mixes its numbers with other values',
        };

        return new StringType(misordering: "{$cause}. Declare its type with withSchema(), or cast it to a number.");
    }

    /** Only the kind of value that nearly all have, if there is one. */
    public function withoutStrays(): self
    {
        foreach ([self::BOOLEAN, self::INTEGERS | self::FRACTIONS, self::CONTAINERS] as $kinds) {
            $strays = $this->count(~$kinds);

            if (($strays * 10) <= $this->count() || $strays === 1 && $this->count() >= 4) {
                $isKept = static fn(int $kind): bool => ($kind & $kinds) !== 0;

                return new self(array_filter($this->counts, $isKept, ARRAY_FILTER_USE_KEY), $this->digits);
            }
        }

        return $this;
    }

    private function isMostlyNumbers(): bool
    {
        return (2 * $this->count(self::NUMBERS | self::QUOTED_NUMBER)) > $this->count();
    }
}
