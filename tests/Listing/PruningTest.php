<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Closure;
use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\Tests\Support\ChildProcess;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use Flow\Tests\Support\WatchedFilesystem;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_output;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_integer;

final class PruningTest extends DatasetTestCase
{
    private const PATTERN = 'day=*/country=*/*.ext';

    /** The steps, the ids that they keep, and the days whose directories they need. */
    public static function pipelines(): iterable
    {
        $second = ref('day')->equals(lit('2024-01-02'));
        $all = [1, 2, 3];

        return Formats::times([
            'equality' => [static fn($frame) => $frame->filter($second), [3, 4], [2]],
            'no match' => [static fn($frame) => $frame->filter(ref('day')->isNull()), [], []],
            'dates as bounds' => [
                static fn($frame) => $frame->filter(ref('day')->between(
                    lit(new DateTimeImmutable('2024-01-02')),
                    lit(new DateTimeImmutable('2024-01-04')),
                )),
                [3, 4, 5, 6],
                [2, 3],
            ],
            'after another filter' => [
                static fn($frame) => $frame->filter(ref('id')->greaterThan(3))->filter($second),
                [4],
                [2],
            ],
            'beside a body column' => [
                static fn($frame) => $frame->filter($second->and(ref('id')->lessThan(4))),
                [3],
                [2],
            ],
            'two levels' => [static fn($frame) => $frame->filter(ref('country')->equals('PL')->and($second)), [4], [2]],
            'either level' => [
                static fn($frame) => $frame->filter(ref('country')->equals('PL')->or($second)),
                [2, 3, 4, 6],
                $all,
            ],
            'renamed' => [
                static fn($frame) => $frame->rename('day', 'on')->filter(ref('on')->equals('2024-01-02')),
                [3, 4],
                [2],
            ],
            'copied' => [
                static fn($frame) => $frame->withColumn('on', ref('day'))->filter(ref('on')->equals('2024-01-02')),
                [3, 4],
                [2],
            ],
            'redefined' => [
                static fn($frame) => $frame->withColumn('day', lit('2024-01-02'))->filter($second),
                range(1, 6),
                $all,
            ],
            'after a limit' => [static fn($frame) => $frame->limit(3)->filter($second), [3], $all],
            'before a limit' => [
                static fn($frame) => $frame->filter(ref('day')->greaterThan('2024-01-01'))->offset(1)->limit(2),
                [4, 5],
                [2, 3],
            ],
            'not deterministic' => [
                static fn($frame) => $frame->filter(call(
                    static fn(DateTimeImmutable $day): bool => $day->format('j') === '2',
                    type_boolean(),
                    [ref('day')],
                )),
                [3, 4],
                $all,
            ],
        ]);
    }

    /** @dataProvider pipelines */
    #[DataProvider('pipelines')]
    public function test_only_needed_directories_are_entered(
        Format $format,
        Closure $steps,
        array $ids,
        array $days,
    ): void {
        $this->plantLake($format);
        $filesystem = new WatchedFilesystem();
        $source = $format
            ->from($this->path(self::PATTERN), $filesystem)
            ->withSchema(schema(int_schema('id'), date_schema('day'), str_schema('country')));

        self::assertSame($ids, $steps(self::flow()->read($source))->fetch()->reduceToArray('id'));
        self::assertSame(
            array_map(static fn(int $day): string => "day=2024-01-0{$day}", $days),
            self::sorted(preg_grep('~^day=~', array_map(basename(...), array_unique($filesystem->pathsOf('names'))))),
        );

        $unoptimized = data_frame(self::config()->optimizer(new Optimizer()));
        self::assertSame($ids, $steps($unoptimized->read($source))->fetch()->reduceToArray('id'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_pruned_directory_need_not_be_readable(Format $format): void
    {
        self::requireFunction('posix_setuid');
        $this->plant($format, ...array_map(static fn(int $day): string => "day={$day}/f.ext", range(11, 30)));
        chmod($this->path('day=29'), 0);
        $read = fn(string $day) => (new ChildProcess('readUnprivileged', $format, [
            $this->path('day=*/*.ext'),
            $day,
        ]))->finish();
        [$pruned, $needed] = [$read('30'), $read('29')];
        chmod($this->path('day=29'), 0o755);

        self::assertSame('20 done', $pruned);
        self::assertStringContainsString($this->path('day=29'), $needed);
        self::assertStringContainsString('Permission denied', $needed);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_pruned_file_is_not_opened_when_the_tree_had_to_be_listed(Format $format): void
    {
        $this->plant($format, ...array_map(static fn(int $day): string => "day={$day}/f.ext", range(11, 30)));
        $this->file($format->name('day=29/f.ext'), "id\n\"broken");

        self::assertSame(
            [20],
            $this->read($format, '')->filter(ref('day')->equals('30'))->fetch()->reduceToArray('id'),
        );
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_pruning_does_not_change_the_schema(Format $format): void
    {
        $this->plant($format, 'a=1/f.ext', 'a=2/b=1/f.ext');
        $frame = $this->read($format, '');

        foreach (['1', '2', 'none'] as $value) {
            self::assertTrue($frame->filter(ref('a')->equals($value))->fetch()->schema()->isSame($frame->schema()));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_condition_does_not_fail_on_a_directory_that_gives_it_no_rows(Format $format): void
    {
        $this->plant($format, 'day=1/country=PL/f.ext', 'day=unknown/country=DE/f.ext');
        $frame = $this->read($format, self::PATTERN);
        $isFirst = ref('day')->cast(type_integer())->equals(1);

        self::assertSame(
            [1],
            $frame->filter(ref('country')->equals('PL')->and($isFirst))->fetch()->reduceToArray('id'),
        );
        self::assertFails(RuntimeException::class, 'unknown', $frame->filter($isFirst)->fetch(...));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_explain_shows_the_filter_and_the_limit_in_the_source(Format $format): void
    {
        $this->plantLake($format);
        $frame = $this->read($format, self::PATTERN)->filter(ref('day')->greaterThanEqual(lit('2024-01-01')));
        $expected = <<<PLAN
                     Source: file://{$format->name($this->path(self::PATTERN))}
                     Limit: 10
                     Files: day >= '2024-01-01'
                     Filter: day >= '2024-01-01'
            PLAN;

        self::assertStringContainsString($expected, $frame->limit(10)->write(to_output())->explain()->toString());
    }

    private static function sorted(array $names): array
    {
        sort($names);

        return $names;
    }

    private function plantLake(Format $format): void
    {
        $paths = [];

        foreach ([1, 2, 3] as $day) {
            array_push($paths, "day=2024-01-0{$day}/country=DE/f.ext", "day=2024-01-0{$day}/country=PL/f.ext");
        }

        $this->plant($format, ...$paths);
    }
}
