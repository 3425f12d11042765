<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Text\Input;

/**
 * Hands the engine the text of the files that it cannot open by itself.
 *
 * @internal
 */
final class StreamedFiles
{
    /** Handed over so far. */
    public int $bytes = 0;

    /** @var array<int, Input> by file number, while the engine may still come back to them */
    private array $inputs = [];

    /** @var array<int, int> the next offset of each */
    private array $offsets = [];

    public function add(int $file, Input $input, int $start): void
    {
        $this->inputs[$file] = $input;
        $this->offsets[$file] = $start;
    }

    public function answer(Request $request): Answer
    {
        $file = $request->number('file');

        foreach ($this->inputs as $earlier => $input) {
            if ($earlier >= $request->number('oldest_file')) {
                break;
            }

            $input->close();
            unset($this->inputs[$earlier], $this->offsets[$earlier]);
        }

        $this->inputs[$file]->release($request->number('keep_from'));
        $bytes = $this->inputs[$file]->read($request->number('length'), $this->offsets[$file]);
        $this->offsets[$file] += strlen($bytes);
        $this->bytes += strlen($bytes);

        return new Answer(bytes: $bytes);
    }
}
