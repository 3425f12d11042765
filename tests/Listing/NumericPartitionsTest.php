<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\partition_types;
use function Flow\ETL\DSL\ref;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;

final class NumericPartitionsTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_numbers_of_unequal_width_are_not_ordered_as_text(Format $format): void
    {
        $this->plant($format, 'site=a/week=8/f.ext', 'site=b/week=11/f.ext', 'site=b/week=7/f.ext');

        foreach (['', 'site=*/week=*/*.ext'] as $path) {
            foreach ([self::flow(), data_frame(self::config()->optimizer(new Optimizer()))] as $flow) {
                $source = $format->from($this->path($path));
                $frame = $flow->read($source)->filter(ref('site')->equals('b'));
                $ids = static fn(DataFrame $frame): array => $frame->fetch()->reduceToArray('id');

                self::assertFails(Exception::class, 'partitionTypes(', static fn() => $ids($frame->sortBy('week')));
                self::assertFails(
                    Exception::class,
                    'partitionTypes(',
                    static fn() => $ids($frame->filter(ref('week')->lessThan('9'))),
                );
                self::assertSame([2], $ids($frame->filter(ref('week')->equals('11'))));

                foreach ([[type_integer(), [3, 1, 2]], [type_string(), [2, 3, 1]]] as [$type, $expected]) {
                    self::assertSame(
                        $expected,
                        $ids($flow->read($source->partitionTypes(partition_types(week: $type)))->sortBy('week')),
                    );
                }
            }
        }
    }

    public function test_codes_and_digits_of_one_width_are_ordinary_text(): void
    {
        $format = Formats::all()['csv'];
        $this->plant(
            $format,
            'n=4/code=9/year=2030/m=03/f.ext',
            'n=2/code=A1/year=2029/m=02/f.ext',
            'n=2/code=10/year=2028/m=01/f.ext',
        );

        foreach (['', 'n=*/code=*/year=*/m=*/*.ext'] as $path) {
            foreach (['n' => 1, 'code' => 2, 'year' => 1, 'm' => 1] as $column => $last) {
                self::assertSame($last, $this->read($format, $path)->sortBy($column)->fetch()->reduceToArray('id')[2]);
            }
        }
    }
}
