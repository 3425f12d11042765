<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\Filesystem\Exception\Exception as FilesystemFailure;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;

/** One seeded case: a source, a pipeline and an ending. */
final class Scenario
{
    public readonly Part $source;

    public readonly RandomPipeline $pipeline;

    private readonly Outputs $outputs;

    private readonly RandomEnding $ending;

    /**
     * @param bool $spills whether to make a case for a tiny budget
     * @param bool $hasBadRows whether to make one for error handlers and corrupted records
     */
    public function __construct(
        private readonly int $seed,
        string $directory,
        bool $spills = false,
        bool $hasBadRows = false,
    ) {
        // The two kinds of case would otherwise start from the same rows.
        $dice = new Dice($spills ? ~$seed : $seed);
        $values = new RandomValues($dice, extreme: $dice->chance(70));
        $this->outputs = new Outputs($dice, "{$directory}/out");
        $this->source = (new RandomSource($dice, $values, $directory, $hasBadRows ? $this->outputs : null))->make();
        $frame = data_frame(config_builder()->backend(new PhpBackend()))->read($this->source->value);
        $this->pipeline = new RandomPipeline($dice, $values, $frame, $this->outputs, $spills, $hasBadRows);
        $this->ending = new RandomEnding($dice, $this->pipeline, $this->outputs);
    }

    public function toString(): string
    {
        return (
            "Repeat with FLOW_PARITY_SEED={$this->seed} FLOW_PARITY_CASES=1\n{$this->source->text}"
            . "{$this->pipeline->toString()}\n    {$this->ending->toString()}"
        );
    }

    /** Without its ending, and with nothing left of an earlier run's files. */
    public function frame(ConfigBuilder $config): DataFrame
    {
        $this->outputs->takeFiles($this->pipeline->sumsFloats);

        return ($this->pipeline)(data_frame($config)->read($this->source->value));
    }

    /** All that a user could see of a run, as plain data. It has the key `error` if the run failed. */
    public function outcome(ConfigBuilder $config): array
    {
        $outcome = [];
        // Whether ignore_error_handler() meets a source's failure, and warns of it, depends on how far a limit reads.
        $outer = set_error_handler(static function (int $level, mixed ...$details) use (&$outer): bool {
            return $level === E_USER_WARNING || $outer($level, ...$details) !== false;
        });

        try {
            // A pivot reads the source while the frame is being built.
            $frame = ($this->pipeline)(data_frame($config)->read($this->source->value));
            $outcome['schema'] = $this->pipeline->uses('joinEach') ? 'not known yet' : $frame->schema()->toString();
            $outcome['result'] = [];
            $this->ending->run($frame, $outcome['result']);
        } catch (Exception|FilesystemFailure $failure) {
            $outcome['error'] = [$failure::class, $failure->getMessage()];
        } finally {
            restore_error_handler();
        }

        $outcome['files'] = $this->outputs->takeFiles($this->pipeline->sumsFloats);
        $inMemory = $this->outputs->takeMemory($this->pipeline->sumsFloats);

        // How far an earlier write has got when a later step fails depends on read-ahead.
        return array_key_exists('error', $outcome) ? $outcome : $outcome + ['in memory' => $inMemory];
    }
}
