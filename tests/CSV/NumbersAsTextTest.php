<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\ref;

final class NumbersAsTextTest extends CSVTestCase
{
    public static function misleadingColumns(): array
    {
        return [
            'a word' => [['8', '70', 'NA', 'sold out', '600', 'later'], 'sold out'],
            'a word among decimal commas' => [['8,5', '70,25', 'offen'], 'offen'],
            'a word among negative numbers' => [['-8', '-7', 'open'], 'open'],
            'dollars' => [['8.00', '$70.00', '$6.50'], '$70.00'],
            'euros' => [['8,00 €', '70,00 €'], '8,00 €'],
            'a currency code' => [['CHF 8', 'CHF 70'], 'CHF 8'],
            'percents' => [['8%', '70%'], '8%'],
            'units' => [['8 kg', '70 kg'], '8 kg'],
            'money in brackets' => [['($8.00)', '$7.00'], '($8.00)'],
            'leading zeros' => [['8', '070', '60'], '070'],
            'huge integers' => [['8', '70000000000000000000000'], '70000000000000000000000'],
            'thousands or decimals' => [['8', '7,000'], '7,000'],
            'open dates' => [['02/01/2024', '01/02/2024'], '02/01/2024'],
            'two-digit years' => [['15.04.24', '16.03.24'], '15.04.24'],
            'a word among named months' => [['Feb 3, 2024', 'Apr 5, 2024', 'soon'], 'soon'],
        ];
    }

    /** @dataProvider misleadingColumns */
    #[DataProvider('misleadingColumns')]
    public function test_ordering_is_refused_and_the_cell_is_named(array $cells, string $offender): void
    {
        $frame = self::flow()->read($this->column($cells));

        foreach ([
            $frame->sortBy('v'),
            $frame->aggregate([max('v')]),
            $frame->filter(ref('v')->lessThan(ref('v'))),
        ] as $ordering) {
            self::assertFails(
                InvalidArgumentException::class,
                ["\"{$offender}\"", 'withNullValues()'],
                $ordering->run(...),
            );
        }

        self::assertSame($cells, $frame->fetch()->reduceToArray('v'));
        self::assertSame(
            self::sorted($cells),
            $frame->withColumn('v', ref('v')->cast('string'))->sortBy('v')->fetch()->reduceToArray('v'),
        );
    }

    public static function ordinaryColumns(): array
    {
        return [
            'codes' => [['C7', '7', 'C12', '12', 'D1']],
            'zip codes' => [['90210', '02134', '60601']],
            'articles of one width' => [['880012', '12E004', '310555']],
            'a few titles that are numbers' => [[
                '300',
                '1917',
                ...array_fill(0, 5, 'Heat'),
                ...array_fill(0, 5, 'Alien'),
            ]],
            'phone numbers' => [['+442079460000', '+4930123456', '030 123 456', '0171 555 010']],
            'addresses' => [['12 Elm Street', '7 Oak Lane']],
            'versions and hosts' => [['1.2.3', '10.0.1', '10.100.200.1', '192.168.100.200']],
            'times' => [['09:30', '17:05']],
            'ISO dates beside a word' => [['2024-02-03', '2023-11-30', 'soon']],
        ];
    }

    /** @dataProvider ordinaryColumns */
    #[DataProvider('ordinaryColumns')]
    public function test_ordinary_text_is_ordered(array $cells): void
    {
        self::assertSame(
            self::sorted($cells),
            self::flow()->read($this->column($cells))->sortBy('v')->fetch()->reduceToArray('v'),
        );
    }

    public function test_asking_for_strings_means_text_order(): void
    {
        $source = $this->column(['8', '70'])->inferSchema(infer_schema()->allStrings());

        self::assertSame(['70', '8'], self::flow()->read($source)->sortBy('v')->fetch()->reduceToArray('v'));
    }

    private static function sorted(array $cells): array
    {
        sort($cells, SORT_STRING);

        return $cells;
    }
}
