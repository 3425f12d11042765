<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Extractor\JudgingSource;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Text\Input;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\Native\Column as NativeColumn;

/**
 * Has a format's PHP reader judge the records that the engine's reader has set aside.
 *
 * @internal
 */
final class RejectJudge
{
    /** Whether a record is judged only once the rows before it have been taken. */
    public bool $isLockstep = false;

    /** @var array<int, int> by file number, the line from which the engine counts */
    private array $firstLines = [];

    public function __construct(
        private readonly JudgingSource $source,
    ) {}

    /** A stream has forgotten its start by the time that a record is judged. */
    public function noteStart(int $file, Input $text, int $start): void
    {
        $this->firstLines[$file] = $text->lineAt($start);
    }

    /** @return array{?Rows, list<int>} the body columns of the records that are sound after all, and which those are */
    public function judge(SourceFile $file, Request $request): array
    {
        /** @var array{list<int>, list<int>, list<string>} $records */
        $records = array_map(
            static fn(NativeColumn $column): array => $column->physicals(),
            $request->rows?->columns() ?? [],
        );
        [$offsets, $linesAbove, $texts] = $records;
        $first = $this->firstLines[$request->number('file')] + $request->number('lines_above');
        $lines = array_combine($offsets, array_map(static fn(int $above): int => $first + $above, $linesAbove));
        $backend = new RustBackend();
        [$parts, $sound] = $this->source->judge($file, array_combine($offsets, $texts), $lines, $backend);
        $this->flush();

        return (
            $parts === []
                ? [null, []]
                : [
                    Rows::concat($parts[0]->schema(), $backend, ...$parts),
                    array_keys(array_intersect($offsets, $sound)),
                ]
        );
    }

    /** No reject may be left pending when the engine gets rows, because the read can end there. */
    public function flush(): void
    {
        $this->source->rejects()?->flush();
    }
}
