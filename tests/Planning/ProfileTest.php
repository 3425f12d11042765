<?php

declare(strict_types=1);

namespace Flow\Tests\Planning;

use ErrorException;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\Tests\Parity\RandomJoinGraph;
use Flow\Tests\Parity\RandomTables;
use Flow\Tests\Parity\Scenario;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\JoinRules;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

final class ProfileTest extends FlowTestCase
{
    public function test_each_step_shows_the_rows_that_it_gave_and_the_writes_happen(): void
    {
        foreach ([1, 4] as $threads) {
            $steps = self::steps(
                data_frame(self::config()->threads($threads)->morselRows(16))
                    ->read(from_csv($this->numbers(1000)))
                    ->withColumn('twice', ref('id')->multiply(2))
                    ->filter(ref('twice')->lessThanEqual(600))
                    ->join(
                        self::flow()->read(from_array([['kind' => 0], ['kind' => 1], ['kind' => 2]])),
                        'kind',
                        'inner',
                    )
                    ->groupBy('kind')
                    ->aggregate(sum('twice'))
                    ->write(to_csv($this->path("out-{$threads}.csv"))),
            );

            self::assertStringContainsString('Rows: 300 ', self::step($steps, 'Filter'));
            self::assertStringContainsString('Rows: 90 ', self::step($steps, 'Join'));
            self::assertStringContainsString('Rows: 3 ', self::step($steps, 'GroupBy'));
            self::assertStringContainsString('Rows: 3 ', self::step($steps, 'CSVLoader'));
            self::assertStringContainsString(
                self::backend()->isNative() ? 'natively' : 'in PHP',
                self::step($steps, 'Join'),
            );
            self::assertCount(4, file($this->path("out-{$threads}.csv")));
        }
    }

    public function test_a_union_and_a_count_have_their_rows(): void
    {
        $frame = self::flow()->read(from_csv($this->numbers(20)));
        $profile = $frame
            ->union($frame->filter(ref('id')->lessThan(6)))
            ->explain(Trigger::count, analyze: true)
            ->toString();

        self::assertStringContainsString('Rows: 25 ', $profile);
        self::assertStringContainsString('Rows: 1 ', $profile);
    }

    public function test_only_the_step_that_spills_shows_it(): void
    {
        $frame = fn(string $memory): DataFrame => data_frame(self::config()->maxMemory($memory)->morselRows(256))
            ->read(from_csv($this->numbers(5000)))
            ->sortBy('kind');
        $steps = self::steps($frame('30K'));

        self::assertMatchesRegularExpression('/Rows: 5,000 .* Peak memory: [1-9].* Spilled rows: [1-9]/', self::step(
            $steps,
            'Sort',
        ));
        self::assertStringNotContainsString('Spilled', self::step($steps, 'CSVExtractor'));
        self::assertStringNotContainsString('Spilled', implode('', self::steps($frame('100M'))));
    }

    public function test_a_closure_is_charged_with_its_own_time_and_no_other_step_is(): void
    {
        $slow = static function (array $row): int {
            usleep(10_000);

            return $row['id'];
        };
        $frame = self::flow()->read(from_csv($this->numbers(5)));

        // Without a return type it runs before the rest is planned.
        foreach ([$slow, static fn(array $row) => $slow($row)] as $closure) {
            $profile = $frame->withColumn('slow', $closure)->sortBy('slow')->explain(analyze: true)->toString();
            $times = [];
            preg_match_all('/Time: ([\d.]+) (m?s)/', $profile, $times, PREG_SET_ORDER);
            $times = array_map(static fn(array $time): float => $time[1] * ($time[2] === 's' ? 1000 : 1), $times);
            $whole = array_shift($times);

            self::assertGreaterThanOrEqual(50, max($times), $profile);
            // Each figure is rounded.
            self::assertLessThanOrEqual(($whole * 1.01) + 1, array_sum($times), $profile);
        }
    }

    public function test_declines_stand_at_their_step(): void
    {
        $steps = self::steps(
            self::flow()
                ->read(from_array([['text' => '5 January 2024']]))
                ->withColumn('day', ref('text')->cast('datetime'))
                ->withColumn('loud', ref('text')->upper()),
        );

        self::assertSame(self::backend()->isNative(), str_contains(self::step($steps, 'Column: day'), 'Declines: 1 '));
        self::assertStringNotContainsString('Declines', self::step($steps, 'Column: loud'));
    }

    public function test_a_run_that_starts_over_counts_its_rows_once(): void
    {
        $source = from_csv($this->file('late.csv', "a\n1\n2\n3\n4.5\n"))->inferSchema(infer_schema()->sampleSize(2));
        $profile = self::flow()->read($source)->explain(analyze: true)->toString();

        self::assertStringContainsString('Attempts: 2', $profile);
        self::assertStringContainsString('Rows: 4 ', $profile);
    }

    public function test_random_pipelines_end_with_as_many_rows_as_they_give_without_a_profile(): void
    {
        [$compared, $tables] = [0, new RandomTables($this->path())];

        foreach (range(0, 11) as $seed) {
            $config = self::config()
                ->optimizer(JoinRules::from(0))
                ->threads(1 + ($seed % 4))
                ->morselRows(7);
            $scenario = new Scenario($seed, dirname($this->file("{$seed}/.keep", '')));
            $frames = [
                static fn(): DataFrame => (new RandomJoinGraph($seed, $tables))->frame($config),
                static fn(): DataFrame => $scenario->frame($config),
            ];

            foreach ($frames as $frame) {
                try {
                    $count = $frame()->fetch()->count();
                } catch (Exception|ErrorException) {
                    // The second is the warning of a source that breaks off.
                    continue;
                }

                $plan = $frame()->explain(Trigger::rows, analyze: true);
                self::assertSame($count, $plan->estimate()->rows->exactly(), "Seed {$seed}\n{$plan->toString()}");
                $compared++;
            }
        }

        self::assertGreaterThan($seed, $compared);
    }

    private function numbers(int $count): string
    {
        $lines = array_map(static fn(int $id): string => "{$id}," . ($id % 10), range(1, $count));

        return $this->file('numbers.csv', "id,kind\n" . implode("\n", $lines) . "\n");
    }

    /** @return list<string> each step's label with its figures */
    private static function steps(DataFrame $frame): array
    {
        $steps = [];
        preg_match_all('/.*\n.*Rows: .*\n.*(?:\n.*Column: .*)?/', $frame->explain(analyze: true)->toString(), $steps);

        return $steps[0];
    }

    private static function step(array $steps, string $label): string
    {
        $found = preg_grep("/{$label}/", $steps);
        self::assertNotEmpty($found, implode("\n", $steps));

        return end($found);
    }
}
