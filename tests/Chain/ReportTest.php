<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use ArrayObject;
use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Frame\Fixtures\Numbers;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\analyze;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;

final class ReportTest extends ChainTestCase
{
    public function test_there_is_a_report_only_when_asked_for(): void
    {
        $report = self::numbers(9)->limit(4)->run(analyze: true);

        self::assertNull(self::numbers(1)->run());
        self::assertSame(4, $report->statistics()->totalRows());
        self::assertSame([null, null, null, null], [
            $report->schema(),
            $report->sources(),
            $report->statistics()->columns,
            $report->datasetHash(),
        ]);
    }

    public function test_the_config_can_ask_for_it_and_set_the_clock(): void
    {
        $clock = new class {
            private int $minute = 0;

            public function now(): DateTimeImmutable
            {
                return new DateTimeImmutable('2026-01-01 00:0' . $this->minute++);
            }
        };
        $config = self::config()->analyze(analyze()->withSchema())->clock($clock);
        $report = data_frame($config)
            ->read(new Numbers(2))
            ->write(to_csv($this->path('out.csv')))
            ->run();

        self::assertSame(['n'], $report->schema()->names());
        self::assertSame([2, 1], [
            $report->statistics()->totalRows(),
            $report->statistics()->executionTime->duration()->i,
        ]);
        self::assertFileExists($this->path('out.csv'));
        self::assertNull(data_frame($config->reset())->read(new Numbers(2))->run());
        self::assertFails(InvalidArgumentException::class, 'now()', static fn() => $config->clock(new ArrayObject()));
    }

    public function test_column_statistics_span_batches(): void
    {
        $rows = [
            ['s' => 'żółw', 'f' => 2.0],
            ['s' => '10', 'f' => NAN],
            ['s' => null, 'f' => -1.0],
            ['s' => '9', 'f' => 2.0],
        ];
        $columns = self::flow()
            ->read(from_array($rows)->withBatchSize(3))
            ->run(analyze()->withColumnStatistics())
            ->statistics()
            ->columns;
        [$text, $float] = [$columns->get('s'), $columns->get('f')];

        self::assertSame([1, 3, '10', 'żółw', 1, 4], [
            $text->nullCount(),
            $text->distinctCount(),
            $text->min(),
            $text->max(),
            $text->minLength(),
            $text->maxLength(),
        ]);
        self::assertSame([3, -1.0, null], [$float->distinctCount(), $float->min(), $float->minLength()]);
        self::assertNan($float->max());
    }

    public function test_many_distinct_values_are_estimated(): void
    {
        $report = self::flow()
            ->read(from_sequence_number('n', 1, 50_000))
            ->run(analyze()->withColumnStatistics());

        self::assertEqualsWithDelta(50_000, $report->statistics()->columns->get('n')->distinctCount(), 1500);
    }

    public function test_each_source_reports_its_rows(): void
    {
        $frame = self::flow()
            ->read(from_csv($this->file('a.csv', "a\n1\n2\n")))
            ->crossJoin(self::numbers(5));
        $sources = $frame->run(analyze()->withSourceStatistics())->sources();

        self::assertSame(['CSVExtractor' => 2, 'Numbers' => 5], array_column($sources, 'rows', 'extractor'));
        self::assertSame(2, $sources[0]->declared->rows->exactly());
    }

    public function test_a_report_of_every_type_normalizes_to_plain_data(): void
    {
        $everything = analyze()
            ->withSchema()
            ->withColumnStatistics()
            ->withSourceStatistics()
            ->withDatasetHash(['date']);
        $report = self::flow()->read(CacheTest::everyType())->run($everything)->normalize();

        self::assertSame(3, $report['statistics']['total_rows']);
        array_walk_recursive($report, static fn($value, $key) => self::assertIsNotObject($value, "At {$key}"));
    }
}
