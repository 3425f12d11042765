<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema_metadata;
use function Flow\ETL\DSL\str_schema;

/** What a reader notes on a type outlasts a cache, and is no part of the rows' value. */
final class InferredTypesTest extends FlowTestCase
{
    private const CSV = "size,day,at\n9,03/04/2025,2025-01-05 08:00:00\nhuge,05/06/2025,2025-01-06 08:00:00\n100,01/02/2025,2025-01-07 08:00:00\n70,01/02/2025,2025-01-07 08:00:00\n";

    public function testACacheKeepsWhatTheReaderLeftOpen(): void
    {
        $cached = $this->cached(from_csv($this->file('sizes.csv', self::CSV)));

        self::assertFails(
            InvalidArgumentException::class,
            'size',
            static fn(): mixed => $cached()->sortBy(ref('size'))->fetch(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'day',
            static fn(): mixed => $cached()->withColumn('day', ref('day')->cast('date'))->fetch(),
        );
        self::assertSame(
            '2025-01-05T08:00:00+09:00',
            $cached()
                ->withColumn('at', ref('at')->toDateTime(timeZone: 'Asia/Tokyo')->cast('string'))
                ->fetch()
                ->toArray()[0]['at'],
        );
    }

    public function testACacheKeepsThatInsideStructures(): void
    {
        $cached = $this->cached(from_json_lines($this->file(
            'boxes.jsonl',
            '{"box":{"size":9,"n":1}}' . "\n" . '{"box":{"size":"huge"}}' . "\n" . '{"box":{"size":100}}',
        )));

        self::assertFails(
            InvalidArgumentException::class,
            'size',
            static fn(): mixed => $cached()
                ->withColumn('size', ref('box')->arrayGet('size'))
                ->sortBy(ref('size'))
                ->fetch(),
        );
        self::assertTrue(
            $cached()
                ->schema()
                ->isSame(
                    self::flow()
                        ->read(from_json_lines($this->path('boxes.jsonl')))
                        ->schema(),
                ),
        );
    }

    public function testEqualRowsAreEqualWhateverWasNoted(): void
    {
        $read = self::flow()
            ->read(from_csv($this->file('sizes.csv', self::CSV)))
            ->select('size')
            ->fetch();
        $written = static fn(string $last): mixed => self::flow()
            ->read(from_array([
                ['size' => '9'],
                ['size' => 'huge'],
                ['size' => '100'],
                ['size' => $last],
            ], $read->schema()->put(str_schema('size', $read->schema()->get('size')->isNullable(), schema_metadata([])))))
            ->fetch();

        self::assertEquals($written('70'), $read);
        self::assertSame(0, $written('70') <=> $read);
        self::assertNotEquals($written('71'), $read);
        self::assertFails(
            InvalidArgumentException::class,
            'size',
            static fn(): mixed => self::flow()
                ->read(from_rows(unserialize(serialize($read))))
                ->sortBy(ref('size'))
                ->fetch(),
        );
    }

    /** @return callable(): DataFrame */
    private function cached(Extractor $source): callable
    {
        $flow = data_frame(self::config()->cacheDir($this->path('cache')));
        $flow->read($source)->cache('kept')->run();

        return static fn(): DataFrame => $flow->read(from_cache('kept'));
    }
}
