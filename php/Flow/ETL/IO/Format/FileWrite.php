<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Layout\Commit\StagedFile;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\DecliningPart;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\HandlePart;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Native\Run;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Native\Column as NativeColumn;
use Flow\Native\Shape;

/**
 * Gives a native write its staging directory, and takes over the files that it leaves there.
 *
 * @internal
 */
final class FileWrite implements DecliningPart, HandlePart
{
    /**
     * @param !Shape::FormatOptions $format
     * @param bool $passesOn whether anything after the write wants its rows
     */
    public function __construct(
        private readonly array $format,
        private readonly WriteLayout $layout,
        private readonly FileLoader $loader,
        private readonly bool $passesOn,
    ) {}

    public function description(): string
    {
        return Plan::step([
            'write' => [
                'format' => $this->loader instanceof HasNativeHandle ? Plan::IN_HANDLE : $this->format,
                'stream' => $this->loader->streamsText(),
                'has_no_rows' => $this->loader->hasNoRows(),
                'layout' => [
                    'destination' => $this->loader->uri(),
                    'keys' => $this->layout->partitionIndexes,
                    'body' => $this->layout->bodyIndexes,
                    'max_rows_per_file' => $this->layout->maxRowsPerFile,
                    'pass_on' => $this->passesOn,
                ],
            ],
        ]);
    }

    public function handle(): ?object
    {
        return $this->loader instanceof HasNativeHandle
            ? $this->loader->nativeHandle(Plan::format($this->format))
            : null;
    }

    public function name(): string
    {
        return 'write: ' . Expressions::shortName($this->loader);
    }

    public function answer(Request $request): Answer
    {
        $staging = $this->loader->staging();

        if ($request->kind === 'output') {
            try {
                $staging->stream($request->bytes);
            } catch (RuntimeException $failure) {
                throw WriteException::failed($this->loader->uri(), $failure);
            }

            return new Answer();
        }

        if ($request->kind === 'encode' && $request->rows !== null && $this->loader instanceof DecliningSink) {
            $body = Run::wrap($request->rows, $this->layout->body);

            return new Answer(bytes: $this->loader->encodeDeclined($body, $request->number('first_row')));
        }

        return self::stage($staging, $request);
    }

    /** Answers the requests that every native write makes: for its directory, and with its finished files. */
    public static function stage(StagedWrite $staging, Request $request): Answer
    {
        if ($request->kind === 'directory') {
            return new Answer(value: base64_encode($staging->directory()));
        }

        $keys = array_map(
            static fn(NativeColumn $column): array => $column->physicals(),
            $request->rows?->columns() ?? [],
        );
        /** @var list<!Shape::Staged> $files */
        $files = $request->details['files'];

        foreach ($files as ['name' => $name, 'partition' => $partition, 'part' => $part]) {
            $values = array_map(static fn(array $column): mixed => $column[$partition], $keys);
            $staging->add(new StagedFile("{$staging->directory()}/{$name}", $values, $part));
        }

        return new Answer();
    }
}
