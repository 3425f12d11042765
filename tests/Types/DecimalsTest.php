<?php

declare(strict_types=1);

namespace Flow\Tests\Types;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Value\Decimals;
use PHPUnit\Framework\Attributes\DataProvider;
use Random\Engine\Mt19937;
use Random\Randomizer;

final class DecimalsTest extends FlowTestCase
{
    public function test_arithmetic_agrees_with_bcmath(): void
    {
        if (!extension_loaded('bcmath')) {
            self::markTestSkipped('Needs bcmath as the oracle.');
        }

        $random = new Randomizer(new Mt19937(7));

        for ($round = 0; $round < 500; $round++) {
            $left = self::number($random);
            $right = self::number($random);
            $scales = [Decimals::scale($left), Decimals::scale($right)];

            self::assertSame(bcadd($left, $right, max($scales)), Decimals::add($left, $right));
            self::assertSame(bcsub($left, $right, max($scales)), Decimals::subtract($left, $right));
            self::assertSame(bcmul($left, $right, array_sum($scales)), Decimals::multiply($left, $right));
            self::assertSame(bccomp($left, $right, max($scales)), Decimals::compare($left, $right));
        }
    }

    public static function roundings(): iterable
    {
        yield [Rounding::UP, '3 4 -3 1 -3'];
        yield [Rounding::DOWN, '2 3 -2 0 -2'];
        yield [Rounding::CEILING, '3 4 -2 1 -2'];
        yield [Rounding::FLOOR, '2 3 -3 0 -3'];
        yield [Rounding::HALF_UP, '3 4 -3 0 -3'];
        yield [Rounding::HALF_DOWN, '2 3 -2 0 -3'];
        yield [Rounding::HALF_CEILING, '3 4 -2 0 -3'];
        yield [Rounding::HALF_FLOOR, '2 3 -3 0 -3'];
        yield [Rounding::HALF_EVEN, '2 4 -2 0 -3'];
    }

    /** @dataProvider roundings */
    #[DataProvider('roundings')]
    public function test_rounding_modes(Rounding $mode, string $expected): void
    {
        $rounded = array_map(static fn($number) => Decimals::round($number, 0, $mode), [
            '2.5',
            '3.50',
            '-2.5',
            '0.05',
            '-2.501',
        ]);

        self::assertSame($expected, implode(' ', $rounded));
    }

    public function test_unnecessary_rounding_allows_only_exact_results(): void
    {
        self::assertSame('1.5', Decimals::round('1.500', 1, Rounding::UNNECESSARY));
        self::assertFails(
            RuntimeException::class,
            'not exact',
            static fn() => Decimals::round('1.51', 1, Rounding::UNNECESSARY),
        );
    }

    public function test_a_negative_scale_rounds_to_powers_of_ten(): void
    {
        self::assertSame('1300', Decimals::round('1250.0', -2));
        self::assertSame('0', Decimals::round('-4', -2));
    }

    public function test_a_float_gives_the_digits_that_it_prints_as(): void
    {
        self::assertSame(
            ['0.1', '0.30000000000000004', '0.0000001', '100000000000000000000', '0', '-2'],
            array_map(Decimals::fromFloat(...), [0.1, 0.1 + 0.2, 1e-7, 1e20, -0.0, -2.0]),
        );
    }

    /** Runs of nines and zeros make carries cross many digits. */
    private static function number(Randomizer $random): string
    {
        $digits = '';

        for ($run = $random->getInt(1, 6); $run > 0; $run--) {
            $digits .= str_repeat((string) [0, 9, $random->getInt(1, 8)][$random->getInt(0, 2)], $random->getInt(1, 8));
        }

        return Decimals::parse(($random->getInt(0, 1) === 1 ? '-' : '') . $digits . 'e-' . $random->getInt(0, 12));
    }
}
