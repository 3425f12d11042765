<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;
use Exception;
use Flow\ETL\Functions\ArraySort\Sort;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\now;
use function Flow\ETL\DSL\random_string;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\ulid;
use function Flow\ETL\DSL\uuid_v4;
use function Flow\ETL\DSL\uuid_v7;

/** A condition may prune directories only if it gives the same answer for the path as it would for each row. */
final class DeterminismTest extends FlowTestCase
{
    public static function conditions(): iterable
    {
        $day = ref('day');
        $never = new DateTimeImmutable('3000-01-01 UTC');

        yield 'text functions' => [$day->substring(0, 2)->equals('xx'), true];
        yield 'a whole date' => [$day->toDate('d.m.Y')->year()->equals(3000), true];
        yield 'a format that resets' => [$day->toDateTime('!d.m.Y')->greaterThan($never), true];
        yield 'a format with a time' => [$day->append(' 10')->toDateTime('d.m.Y H')->greaterThan($never), true];
        yield 'no time of day' => [$day->toDateTime('d.m.Y')->greaterThan($never), true];
        yield 'an escaped letter' => [$day->append('H')->toDateTime('d.m.Y\H')->greaterThan($never), true];
        yield 'no year' => [$day->toDate('d.m.????')->greaterThan($never), true];
        yield 'a computed format' => [$day->toDate(concat('d.m.', 'Y'))->greaterThan($never), true];
        yield 'now' => [$day->equals(now()->dateFormat()), false];
        yield 'uuid_v4' => [$day->equals(uuid_v4()->cast('string')), false];
        yield 'uuid_v7' => [uuid_v7($day->toDate('d.m.Y'))->isNull(), false];
        yield 'ulid' => [$day->equals(ulid()), false];
        yield 'random_string' => [$day->equals(random_string(4)), false];
        yield 'shuffle' => [$day->split('.')->arraySort(Sort::shuffle)->isEmpty(), false];
        yield 'inside onEach' => [$day->split('.')->onEach(random_string(1))->isEmpty(), false];
    }

    /** @dataProvider conditions */
    #[DataProvider('conditions')]
    public function test_only_a_deterministic_condition_prunes(ScalarFunction $condition, bool $prunes): void
    {
        $this->file('day=01.03.2024/part.csv', "n\n1\n");
        $this->file('day=02.03.2024/part.csv', "n\nnot a number\n");
        $frame = self::flow()
            ->read(from_csv($this->path('day=*/part.csv'))->withSchema(schema(int_schema('n'))))
            ->filter($condition);

        $prunes
            ? self::assertSame([], $frame->fetch()->toArray())
            : self::assertFails(Exception::class, 'not a number', $frame->fetch(...));
    }
}
