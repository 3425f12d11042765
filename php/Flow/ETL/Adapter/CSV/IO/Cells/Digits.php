<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

/** @internal The most digits that some numbers have before their point and after it, which a decimal needs room for. */
final readonly class Digits
{
    /** @param list<int> $holders the keys of numbers that have as many */
    private function __construct(
        public int $whole,
        public int $scale,
        public array $holders,
    ) {}

    /** @param array<int, string> $numbers in the plain spelling */
    public static function of(array $numbers): self
    {
        $whole = 0;
        $scale = 0;
        $holders = [];

        foreach ($numbers as $key => $number) {
            $digits = \trim($number, ' +-');
            $point = \strcspn($digits, '.');

            if ($point > $whole) {
                [$whole, $holders['whole']] = [$point, $key];
            }

            if ((\strlen($digits) - $point - 1) > $scale) {
                [$scale, $holders['scale']] = [\strlen($digits) - $point - 1, $key];
            }
        }

        return new self($whole, $scale, array_values($holders));
    }
}
