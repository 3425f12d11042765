<?php

declare(strict_types=1);

namespace Flow\Tests\Formats;

use Flow\ETL\Adapter\Delta\DeltaExtractor;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Format\TextFileLoader;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Streams\BucketWrapper;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use Flow\Tests\Support\OrdinaryValues;
use PHPUnit\Framework\Attributes\DataProvider;
use ReflectionFunction;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\Filesystem\DSL\memory_filesystem;

/** What holds for every file format. */
final class ContractTest extends DatasetTestCase
{
    public static function formats(): iterable
    {
        return array_map(static fn(Format $format): array => [$format], Formats::ofAnyKind());
    }

    public static function textFormats(): iterable
    {
        return array_filter(
            self::formats(),
            static fn(array $case): bool => $case[0]->to('a.ext') instanceof TextFileLoader,
        );
    }

    public function test_every_format_of_the_library_is_here(): void
    {
        self::requireExtension();
        $tested = array_map(static fn(Format $format): string => $format->from('a.ext')::class, Formats::ofAnyKind());
        $readers = [];

        foreach (preg_grep('/^flow\\\\.*\\\\from_\w+$/', get_defined_functions()['user']) as $function) {
            $readers[] = (string) (new ReflectionFunction($function))->getReturnType();
        }

        // A Delta table is a layout of Parquet files.
        $isFormat = static fn(string $class): bool => (
            !str_starts_with($class, 'Flow\ETL\IO\\')
            && is_a($class, FileExtractor::class, true)
            && $class !== DeltaExtractor::class
        );

        self::assertEqualsCanonicalizing(array_values(array_filter($readers, $isFormat)), array_values($tested));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_values_come_back_as_they_were_written(Format $format): void
    {
        $written = self::flow()->read(self::ordinary($format));
        $written->write($format->to($this->path('all.ext')))->run();
        $source = $format->from($this->path('all.ext'));
        $read = self::flow()->read($format->storesTypes ? $source : $source->withSchema($written->schema()));

        $kept = self::flow()->read(self::ordinary($format));

        self::assertSame(self::physicals($format->keepsRowsOfNulls ? $kept : $kept->limit(2)), self::physicals($read));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_ordinary_values_stay_in_the_engine(Format $format): void
    {
        if (!self::backend()->isNative() || !$format->isNative) {
            $plan = self::flow()
                ->read($this->stored($format, 'a.ext', 1))
                ->explain()
                ->toString(Stage::execution);
            self::assertStringNotContainsString('Runs: natively', $plan);

            return;
        }

        $source = self::ordinary($format, $format->leavesToPhp);
        $stored = fn() => $format->from($this->path('0.ext'));

        foreach ([$source, $stored(), $stored()->withSchema($source->schema())] as $number => $input) {
            $frame = self::flow()
                ->read($input)
                ->write($format->to($this->path("{$number}.ext")));
            $plan = $frame->explain()->toString(Stage::execution);
            $report = $frame->run(analyze: true);

            self::assertSame($input === $source ? 1 : 0, substr_count($plan, 'Runs: in PHP'), $plan);
            self::assertSame([3, []], [$report->statistics()->totalRows(), $report->declines()]);
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_empty_result_is_a_file_without_rows(Format $format): void
    {
        $none = self::flow()
            ->read(from_array(self::rows($format, 3)))
            ->filter(ref('text')->equals('none'));
        $none->write($format->to($this->path('none.ext')))->run();
        $source = $format->from($this->path('none.ext'));

        $this->assertTree($format, ['none.ext']);
        self::assertSame([], self::all($format->storesTypes ? $source : $source->withSchema($none->schema())));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_projection_offset_and_limit_count_over_all_files(Format $format): void
    {
        $rows = self::rows($format, 90);
        self::write($rows, $format->to($this->path('part-{part}.ext'))->withMaxRowsPerFile(40));
        $read = fn(): DataFrame => self::inSmallMorsels()->read($format->from($this->path()));

        self::assertCount(3, $this->tree());
        self::assertSame($rows, $read()->fetch()->toArray());
        self::assertSame(array_column($rows, 'text'), $read()->select('text')->fetch()->reduceToArray('text'));
        self::assertSame(90, $read()->withColumn('one', lit(1))->select('one')->fetch()->count());
        self::assertSame(90, $read()->count());

        foreach ([[0, 1], [39, 2], [40, 45], [85, 10], [90, 1]] as [$offset, $limit]) {
            self::assertSame(
                array_slice($rows, $offset, $limit),
                $read()->offset($offset)->limit($limit)->fetch()->toArray(),
            );
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_partitions_come_back_and_a_pruned_one_is_not_opened(Format $format): void
    {
        $rows = array_map(
            static fn(array $row, string $day): array => [...$row, 'day' => $day],
            self::rows($format, 4),
            ['fri', 'mon', 'mon', 'sun'],
        );
        self::write($rows, $format->to($this->path('a.ext'))->partitionBy('day'));

        $this->assertTree($format, ['day=fri/a.ext', 'day=mon/a.ext', 'day=sun/a.ext']);
        self::assertSame($rows, self::all($format->from($this->path())));
        self::assertSame(
            array_column($rows, 'day'),
            $this->read($format, '')->select('day')->fetch()->reduceToArray('day'),
        );

        $source = $format->from($this->path())->withSchema($this->read($format, '')->schema());
        $this->file($format->name('day=sun/a.ext'), "\x1F\x8B\x08 is no archive");

        self::assertFails(Exception::class, 'day=sun', static fn() => self::all($source));
        self::assertSame(
            array_slice($rows, 1, 2),
            self::flow()->read($source)->filter(ref('day')->equals('mon'))->fetch()->toArray(),
        );
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_save_modes(Format $format): void
    {
        [$first, $second, $third] = array_chunk(self::rows($format, 3), 1);
        $to = fn() => $format->to($this->path('a.ext'));
        $stored = fn(): array => self::all($format->from($this->path()));
        self::write($first, $to());

        self::assertFails(WriteException::class, 'exists', static fn() => self::write($second, $to()));
        self::write($second, $to()->saveMode(ignore()));
        self::assertSame($first, $stored());

        self::write($second, $to()->saveMode(append()));
        self::assertEqualsCanonicalizing([...$first, ...$second], $stored());

        self::write($third, $to()->saveMode(overwrite()));
        self::assertSame($third, $stored());
    }

    /** @dataProvider textFormats */
    #[DataProvider('textFormats')]
    public function test_text_goes_through_archives_and_encodings(Format $format): void
    {
        $rows = self::rows($format, 50);
        self::write($rows, $format->to($this->path('a.ext')));
        $text = file_get_contents($format->name($this->path('a.ext')));

        foreach (extension_loaded('flow_php') ? ['gz', 'zst'] : ['gz'] as $archive) {
            self::write($rows, $format->to($path = $format->name($this->path("{$archive}/a.ext.{$archive}"))));
            $cut = $this->file($format->name("cut.ext.{$archive}"), substr(file_get_contents($path), 0, -5));

            self::assertSame($rows, self::all($format->from($this->path($archive))));
            self::assertFails(InvalidFileFormatException::class, $cut, static fn() => self::all($format->from($cut)));
        }

        self::assertSame($text, gzdecode(file_get_contents($format->name($this->path('gz/a.ext.gz')))));

        foreach ([
            gzencode($text),
            "\u{FEFF}{$text}",
            mb_convert_encoding("\u{FEFF}{$text}", 'UTF-16BE', 'UTF-8'),
        ] as $bytes) {
            self::assertSame($rows, self::all($format->from($this->file($format->name('b.ext'), $bytes))));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_file_that_breaks_off_is_refused_or_gives_the_rows_before_the_break(Format $format): void
    {
        $this->stored($format, 'a.ext', 50);
        $bytes = file_get_contents($path = $format->name($this->path('a.ext')));
        file_put_contents($path, substr($bytes, 0, -3));

        if ($format->marksItsEnd) {
            self::assertFails(Exception::class, $path, static fn() => self::all($format->from($path)));
        } else {
            self::assertSame(self::rows($format, 49), array_slice(self::all($format->from($path)), 0, -1));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_memory_filesystem_holds_a_dataset(Format $format): void
    {
        [$memory, $rows] = [memory_filesystem(), self::rows($format, 5)];
        self::write($rows, $format->to('memory://out/{part}.ext', $memory)->withMaxRowsPerFile(2));
        $read = static fn(): DataFrame => self::flow()->read($format->from('memory://out', $memory));

        self::assertSame($rows, $read()->fetch()->toArray());
        self::assertSame(array_slice($rows, 3), $read()->offset(3)->fetch()->toArray());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_stream_wrapper_that_cannot_seek_holds_a_file(Format $format): void
    {
        stream_wrapper_register('bucket', BucketWrapper::class);

        try {
            self::write(self::rows($format, 500), $format->to('bucket://b/a.ext'));

            self::assertSame([$format->name('bucket://b/a.ext')], array_keys(BucketWrapper::$objects));
            self::assertSame(self::rows($format, 500), self::all($format->from('bucket://b/a.ext')));
        } finally {
            BucketWrapper::$objects = [];
            stream_wrapper_unregister('bucket');
        }
    }

    private static function all(Extractor $source): array
    {
        return self::inSmallMorsels()->read($source)->fetch()->toArray();
    }

    /** In a form that `===` compares exactly. */
    private static function physicals(DataFrame $frame): array
    {
        $rows = $frame->fetch();

        return array_map(
            static fn($definition, $column): array => [
                $definition->name(),
                $definition->type()->toString(),
                $column->physicals(),
            ],
            $rows->schema()->all(),
            $rows->columnList(),
        );
    }

    private static function inSmallMorsels(): Flow
    {
        return data_frame(self::config()->threads(2)->morselRows(8));
    }

    private static function ordinary(Format $format, array $without = []): Extractor
    {
        return $format->isTable ? OrdinaryValues::source($without) : from_array(self::rows($format, 3));
    }

    private static function rows(Format $format, int $count): array
    {
        return array_map(
            static fn(int $id): array => [...($format->isTable ? ['id' => $id] : []), 'text' => "żółw-{$id}-idzie"],
            range(1, $count),
        );
    }

    private function stored(Format $format, string $name, int $count): Extractor
    {
        self::write(self::rows($format, $count), $format->to($this->path($name)));

        return $format->from($this->path($name));
    }
}
