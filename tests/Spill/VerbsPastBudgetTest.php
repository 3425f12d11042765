<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\ref;

/** Each side has 4 MB, which is past the budget and past what is never refused. An ample budget gives the answers. */
final class VerbsPastBudgetTest extends FlowTestCase
{
    public static function verbs(): iterable
    {
        yield 'valueCounts' => [2000, static fn(DataFrame $a) => $a->valueCounts('text')];
        yield 'sample' => [1500, static fn(DataFrame $a) => $a->sample(1500, seed: 1)];
        yield 'keep last' => [
            1900,
            static fn(DataFrame $a) => $a->withColumn('key', ref('id')->mod(1900))->dropDuplicates('key', keep: 'last'),
        ];
        yield 'diff' => [2000, static fn(DataFrame $a, DataFrame $b) => $a->diff($b, on: ['id'])];
        yield 'distinct' => [3000, static fn(DataFrame $a, DataFrame $b) => $a->union($b)->distinct()];
        yield 'except' => [1000, static fn(DataFrame $a, DataFrame $b) => $a->except($b)];
        yield 'intersect' => [1000, static fn(DataFrame $a, DataFrame $b) => $a->intersect($b)];
        yield 'as of' => [
            2000,
            static fn(DataFrame $a, DataFrame $b) => $a->joinAsOf(
                $b->select(ref('id')->as('since'), ref('text')->as('then')),
                on: ['id' => 'since'],
            ),
        ];
    }

    /** @dataProvider verbs */
    #[DataProvider('verbs')]
    public function test_it_gives_the_same_rows(int $count, Closure $verb): void
    {
        $digests = static function (string $budget) use ($verb): array {
            $side = static fn(int $first) => data_frame(self::config()->morselRows(100)->maxMemory($budget))
                ->read(from_sequence_number('id', $first, $first + 1999))
                ->withColumn('text', ref('id')->cast('string')->concat(str_repeat('x', 2000)));
            $rows = array_map(static fn(array $row) => md5(serialize($row)), $verb($side(1), $side(1001))->toArray());
            sort($rows, SORT_STRING);

            return $rows;
        };

        $spilled = $digests('1M');
        self::assertCount($count, $spilled);
        self::assertSame($digests('1G'), $spilled);
    }
}
