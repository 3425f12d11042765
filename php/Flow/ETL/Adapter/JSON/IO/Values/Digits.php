<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;

/** @internal How the numbers at one place are spelled, which decides whether a decimal holds them and how they sort. */
final class Digits
{
    private const MOST = 38;

    private int $fewestWhole = PHP_INT_MAX;
    private int $mostWhole = 0;
    private int $scale = 0;

    /** Whether all are unsigned and without an exponent. */
    private bool $arePlain = true;

    public function add(string $number): void
    {
        if (\strspn($number, '0123456789.') < \strlen($number)) {
            $this->arePlain = false;
            $number = ltrim(Decimals::parse($number) ?? str_repeat('9', self::MOST + 1), '-');
        }

        $whole = \strcspn($number, '.');
        $this->fewestWhole = \min($this->fewestWhole, $whole);
        $this->mostWhole = \max($this->mostWhole, $whole);
        $this->scale = \max($this->scale, \strlen($number) - $whole - 1);
    }

    public function absorb(self $other): void
    {
        $this->fewestWhole = min($this->fewestWhole, $other->fewestWhole);
        $this->mostWhole = max($this->mostWhole, $other->mostWhole);
        $this->scale = max($this->scale, $other->scale);
        $this->arePlain = $this->arePlain && $other->arePlain;
    }

    public function decimal(): ?DecimalType
    {
        return ($this->mostWhole + $this->scale) <= self::MOST ? new DecimalType(self::MOST, $this->scale) : null;
    }

    public function sortAsText(): bool
    {
        return $this->arePlain && $this->fewestWhole >= $this->mostWhole;
    }
}
