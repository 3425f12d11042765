<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Parity\RandomPipeline;
use Flow\Tests\Parity\RandomValues;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;

/**
 * A source and two of the parity test's pipelines. Those are made to try every function and type, so most have a step
 * that stays local, and nothing after it would reach the cluster. They are drawn again until the steps are sent, but for
 * the last of one frame in four. A pipeline that fails locally or leaves no rows is drawn again too.
 */
final class RandomFrame
{
    private const TYPES = [
        'float',
        'bool',
        'day',
        'moment',
        'local',
        'price',
        'wide',
        'bytes',
        'list',
        'record',
        'records',
    ];

    public bool $sumsFloats = false;

    private readonly Extractor $source;

    private string $text;

    /** @var list<RandomPipeline> */
    private array $pipelines = [];

    /** @param Flow $remote only makes plans here */
    public function __construct(
        int $seed,
        string $directory,
        private readonly Flow $remote,
    ) {
        $dice = new Dice($seed);
        $values = new RandomValues($dice, extreme: $dice->chance(60));
        $this->source = $this->source($dice, $values, $directory);

        foreach ([false, ($seed % 4) === 3] as $mayStay) {
            for ($attempts = 0; $attempts < 100; $attempts++) {
                $pipeline = new RandomPipeline($dice, $values, $this->on(data_frame()));

                if ($this->fits($pipeline, $mayStay)) {
                    $this->pipelines[] = $pipeline;
                    $this->sumsFloats = $this->sumsFloats || $pipeline->sumsFloats;
                    $this->text .= $pipeline->toString();

                    break;
                }
            }
        }
    }

    public function on(Flow $flow): DataFrame
    {
        return array_reduce(
            $this->pipelines,
            static fn(DataFrame $frame, RandomPipeline $next) => $next($frame),
            $flow->read($this->source),
        );
    }

    /** @return array{int, int} how many steps are sent, and how many stay local, apart from sources that are sent up */
    public function census(): array
    {
        return self::counted($this->on($this->remote));
    }

    public function toString(): string
    {
        return $this->text;
    }

    private function fits(RandomPipeline $pipeline, bool $mayStay): bool
    {
        // The last bits of a sum differ, and a later step may go by them.
        if (!$pipeline->isValid || $pipeline->toString() === '' || $this->sumsFloats) {
            return false;
        }

        try {
            return (
                ($mayStay || self::counted($pipeline($this->on($this->remote)))[1] === 0)
                && $pipeline($this->on(data_frame()))->fetch()->count() > 0
            );
        } catch (Exception) {
            return false;
        }
    }

    private static function counted(DataFrame $frame): array
    {
        $plan = $frame->explain(Trigger::rows)->toString(Stage::execution);

        return [
            substr_count($plan, 'Runs: on the cluster'),
            substr_count($plan, 'Stays local') - substr_count($plan, 'Sent to the cluster'),
        ];
    }

    private function source(Dice $dice, RandomValues $values, string $directory): Extractor
    {
        $schema = schema(...array_map(
            static fn(string $name) => definition_from_type($name, RandomValues::allTypes()[$name], $dice->chance(75)),
            ['int', 'text', ...$dice->some(self::TYPES, 4)],
        ));
        $parts = array_map(static fn(int $most) => $values->rows($schema, $dice->between(1, $most)), [5, 40, 15]);
        $this->text = "Parquet files of {$schema->toString()}";

        // Parquet takes only UTF-8.
        if ($dice->chance(25) || str_contains(serialize($parts), "\xff")) {
            $this->text = "from_array() of {$schema->toString()}";

            return from_array(array_merge(...$parts), $schema);
        }

        foreach ($parts as $number => $rows) {
            data_frame()->read(from_array($rows, $schema))->write(to_parquet("{$directory}/{$number}.parquet"))->run();
        }

        return from_parquet($directory);
    }
}
