<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use DomainException;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\IO\Format\TextFileWriter;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Runtime\ErrorHandler;
use Flow\ETL\Runtime\ErrorHandler\ExtractionAction;
use Flow\ETL\Runtime\ErrorHandler\ExtractionError;
use Flow\ETL\Runtime\ErrorHandler\LoadingAction;
use Flow\ETL\Runtime\ErrorHandler\LoadingError;
use Flow\ETL\Runtime\ErrorHandler\TransformationAction;
use Flow\ETL\Runtime\ErrorHandler\TransformationError;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\Tests\Chain\Fixtures\Mapper;
use Flow\Tests\Frame\Fixtures\RecordingLoader;
use Flow\Tests\Parity\User\Listener;
use Generator;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\constraint_unique;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ignore_error_handler;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\throw_error_handler;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\to_transformation;
use function Flow\ETL\DSL\with_column;
use function Flow\Types\DSL\type_integer;

final class ErrorHandlerTest extends ChainTestCase
{
    public function test_the_failing_row_is_skipped_wherever_the_handler_stands(): void
    {
        $failing = with_column('x', self::failingAt(4));

        self::assertSame(
            [0, 1, 2, 3, 5, 6, 7],
            self::column(self::numbers(8)->onError(skip_rows_handler())->with($failing)),
        );
        self::assertSame(
            [0, 1, 2, 3, 5, 6, 7],
            self::column(self::numbers(8)->with($failing)->onError(ignore_error_handler())),
        );
        self::assertFails(
            EvaluationException::class,
            'Row 4',
            self::numbers(8)->onError(skip_rows_handler())->with($failing)->onError(throw_error_handler())->run(...),
        );
    }

    public function test_a_limit_and_an_offset_count_the_rows_that_are_left(): void
    {
        $source = from_csv($this->file('n.csv', "n\n" . implode("\n", range(0, 9))))->withBatchSize(2);
        $frame = self::flow()->read($source)->withColumn('x', self::failingAt(0))->onError(skip_rows_handler());

        self::assertSame([2, 3], self::column($frame->offset(1)->limit(2)));
    }

    public function test_a_transformer_goes_on_after_a_skipped_row_also_in_a_branch(): void
    {
        $rows = [];
        $picky = new Mapper(static fn(Rows $rows) => $rows->values(0)['n'] === 0 ? throw new DomainException() : $rows);
        $frame = self::numbers(5)
            ->write(to_transformation($picky, to_array($rows)))
            ->onError(skip_rows_handler());

        self::assertSame(5, $frame->count());
        self::assertSame([1, 2, 3, 4], array_column($rows, 'n'));
    }

    public function test_only_the_failing_rows_are_dropped_and_the_report_counts_them(): void
    {
        $divisor = ref('n')->mod(7)->multiply(ref('n')->mod(5));
        $good = array_values(array_filter(range(0, 299), static fn(int $n): bool => (($n % 7) * ($n % 5)) !== 0));
        $frame = self::numbers(300, 100)->onError(skip_rows_handler());
        $picky = new Mapper(static fn(Rows $rows) => array_diff($rows->reduceToArray('n'), $good) === []
            ? $rows
            : throw new DomainException());

        foreach ([
            $frame->withColumn('x', lit(1)->divide($divisor)),
            $frame->filter(lit(1)->divide($divisor)->greaterThan(0)),
            $frame->until(lit(1)->divide($divisor)->greaterThan(0)),
            $frame->duplicateRow(lit(1)->divide($divisor)->lessThan(0)),
            $frame->with($picky),
        ] as $failing) {
            $statistics = $failing->run(analyze: true)->statistics();

            self::assertSame($good, self::column($failing));
            self::assertSame([count($good), 300 - count($good)], [
                $statistics->totalRows(),
                $statistics->skippedRows(),
            ]);
        }
    }

    public function test_a_callback_is_not_called_again_for_the_rows_around_a_bad_one(): void
    {
        $calls = [];
        $send = static function (int $n) use (&$calls): int {
            $calls[] = $n;

            return ($n % 4) === 2 ? throw new DomainException() : $n;
        };
        $frame = self::numbers(12, 12)
            ->withColumn('x', call($send, type_integer(), [ref('n')]))
            ->onError(skip_rows_handler());

        self::assertSame([0, 1, 3, 4, 5, 7, 8, 9, 11], self::column($frame));
        self::assertSame(range(0, 11), $calls);
    }

    public function test_a_source_that_breaks_off_is_no_row_to_skip(): void
    {
        $path = $this->file('out.csv', "n\n7\n");
        $frame = self::breakingOff()->write(to_csv($path)->saveMode(overwrite()))->onError(skip_rows_handler());

        self::assertFails(DomainException::class, 'connection lost', $frame->run(...));
        self::assertStringEqualsFile($path, "n\n7\n");
    }

    public function test_ignoring_errors_warns_of_a_source_that_breaks_off(): void
    {
        $warnings = [];
        set_error_handler(static function (int $_level, string $message) use (&$warnings): void {
            $warnings[] = $message;
        }, E_USER_WARNING);

        try {
            self::assertSame([1, 2], self::column(self::breakingOff()->onError(ignore_error_handler())));
        } finally {
            restore_error_handler();
        }

        self::assertCount(1, $warnings);
        self::assertStringContainsString('connection lost', $warnings[0]);
    }

    public function test_corrupted_records_and_failed_checks_bypass_the_handler(): void
    {
        $corrupt = self::flow()->read(from_csv($this->file('bad.csv', "a,b\n1,2\n3\n")));
        $repeated = self::numbers(2)->duplicateRow(true)->constrain(constraint_unique('n'));

        self::assertFails(
            CorruptedRecordException::class,
            'line 3',
            $corrupt->onError(ignore_error_handler())->run(...),
        );
        self::assertFails(
            ConstraintViolationException::class,
            'Row 1',
            $repeated->onError(ignore_error_handler())->run(...),
        );
    }

    public function test_only_ignore_error_passes_over_a_failing_loader(): void
    {
        $frame = self::numbers(5)->write(new RecordingLoader(failsOn: 'load'));

        self::assertSame(5, $frame->onError(ignore_error_handler())->count());
        self::assertFails(DomainException::class, 'load failed', $frame->onError(skip_rows_handler())->run(...));
    }

    public function test_a_file_loader_that_failed_once_publishes_nothing(): void
    {
        $path = $this->file('out.csv', 'old');
        $flaky = new class($path) extends FileLoader {
            protected function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FileWriter
            {
                return new TextFileWriter(
                    new class implements TextEncoder {
                        public function header(): string
                        {
                            return '';
                        }

                        public function encode(Rows $body): string
                        {
                            return $body->values(0)['n'] === 3 ? throw new DomainException() : 'new';
                        }
                    },
                    $layout,
                    $staging,
                );
            }
        };

        self::numbers(9)
            ->write($flaky->saveMode(overwrite()))
            ->write(to_csv($this->path('other.csv')))
            ->onError(ignore_error_handler())
            ->run();

        self::assertStringEqualsFile($path, 'old');
        self::assertSame(['other.csv', 'out.csv'], $this->names());
    }

    public function test_a_parquet_write_that_fails_in_the_last_batch_is_left_out_too(): void
    {
        self::requireExtension();
        $rows = [...array_fill(0, 4999, ['text' => 'fine']), ['text' => "not UTF-8: \xff"]];

        data_frame(self::config()->threads(4))
            ->read(from_array($rows)->withBatchSize(2500))
            ->write(to_parquet($this->path('out.parquet')))
            ->write(to_csv($this->path('other.csv')))
            ->onError(ignore_error_handler())
            ->run();

        self::assertSame(['other.csv'], $this->names());
    }

    public function test_a_users_handler_hears_of_each_error_once(): void
    {
        $handler = new class implements ErrorHandler {
            public array $heard = [];

            public function onExtraction(ExtractionError $error): ExtractionAction
            {
                $this->heard[] = 'extraction';

                return ExtractionAction::endSource;
            }

            public function onTransformation(TransformationError $error): TransformationAction
            {
                $this->heard[] = [$error->cause->rowIndex, $error->rows->reduceToArray('n')];

                return TransformationAction::propagate;
            }

            public function onLoading(LoadingError $error): LoadingAction
            {
                $this->heard[] = 'loading';

                return LoadingAction::skipLoader;
            }
        };
        $frame = self::numbers(9)
            ->withColumn('x', self::failingAt(4))
            ->filter(lit(true))
            ->write(new RecordingLoader())
            ->onError($handler);

        self::assertFails(EvaluationException::class, 'Row 4', $frame->run(...));
        self::assertSame([[4, [4]]], $handler->heard);
    }

    public function test_no_handler_changes_where_a_step_runs(): void
    {
        $frame = self::flow()
            ->read(from_csv($this->file('n.csv', "n\n1\n")))
            ->withColumn('x', lit(1)->divide(ref('n')))
            ->write(to_csv($this->path('out.csv')));
        $plan = $frame->explain()->toString(Stage::execution);

        foreach ([skip_rows_handler(), ignore_error_handler(), new Listener(1)] as $handler) {
            self::assertSame($plan, $frame->onError($handler)->explain()->toString(Stage::execution));
        }
    }

    public function test_rows_that_a_kernel_sets_aside_are_no_declines(): void
    {
        $frame = self::flow()
            ->read(from_csv($this->file('n.csv', "n\n" . implode("\n", range(0, 4999)))))
            ->withColumn('x', lit(1)->divide(ref('n')->mod(100)))
            ->filter(lit(1)->divide(ref('n')->mod(499))->greaterThan(0));

        foreach ([skip_rows_handler(), ignore_error_handler(), new Listener(60)] as $handler) {
            $report = $frame->onError($handler)->run(analyze: true);

            self::assertSame([4940, 60, []], [
                $report->statistics()->totalRows(),
                $report->statistics()->skippedRows(),
                $report->declines(),
            ]);
        }
    }

    public function test_a_users_handler_hears_of_the_rows_batch_by_batch_until_it_gives_up(): void
    {
        $handler = new Listener(4);
        $frame = self::flow()
            ->read(from_csv($this->file('n.csv', "n\n" . implode("\n", range(1, 99))))->withBatchSize(10))
            ->withColumn('x', lit(1)->divide(ref('n')->mod(9)))
            ->withColumn('y', lit(1)->divide(ref('n')->mod(7)))
            ->onError($handler);

        self::assertFails(EvaluationException::class, 'Row 18', $frame->run(...));
        self::assertSame([9, 7, 18, 14, 27, 21], array_map(static fn($call) => $call[1][0]['n'], $handler->take()));
    }

    private static function breakingOff(): DataFrame
    {
        $rows = (static function (): Generator {
            yield ['n' => 1];
            yield ['n' => 2];

            throw new DomainException('connection lost');
        })();

        return self::flow()->read(from_array($rows, schema(int_schema('n')))->withBatchSize(2));
    }
}
