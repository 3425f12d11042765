<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Stream\FileVersion;
use Flow\ETL\IO\Stream\PinnedFile;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use WeakMap;

/**
 * The inputs of one plan's files. Only the latest few stay open, however many files there are.
 *
 * @internal
 */
final class Inputs
{
    private const MOST_OPEN = 4;

    /**
     * The one pass over each stream that cannot start again. It outlives a plan, so schema() costs the run nothing.
     *
     * @var ?WeakMap<Endpoint, StreamInput>
     */
    private static ?WeakMap $onlyPasses = null;

    /** @var array<string, Input> by path */
    private array $all = [];

    /** @var array<string, Input> least recently wanted first */
    private array $open = [];

    public function __construct(
        public readonly Endpoint $source,
        public readonly ?Encoding $encoding = null,
    ) {}

    /** @param ?FileVersion $listed what a local file must still be */
    public static function open(Endpoint $endpoint, ?Encoding $encoding = null, ?FileVersion $listed = null): Input
    {
        if (!$endpoint->isRepeatable()) {
            /** @var WeakMap<Endpoint, StreamInput> $passes */
            $passes = self::$onlyPasses ?? new WeakMap();
            self::$onlyPasses = $passes;
            // With the endpoint itself, the entry would keep its own key alive.
            $pass = $passes[$endpoint] ?? new StreamInput(clone $endpoint, $encoding);
            $passes[$endpoint] = $pass;

            return $pass->isSpent || $pass->encoding?->name !== $encoding?->name
                ? throw StreamException::alreadyRead($endpoint->path->uri())
                : $pass;
        }

        $path = $endpoint->regularFile();

        if ($path === null) {
            return new StreamInput($endpoint, $encoding);
        }

        $file = new PinnedFile($path, $listed);
        $start = $file->read(4, 0);
        $isEncoded = $encoding?->of($file->read(XmlDeclaration::BYTES, 0)) !== null;

        return !$isEncoded && Compression::of($endpoint->path, $start) === null && !ByteOrderMark::isWide($start)
            ? new FileInput($file)
            : new StreamInput($endpoint, $encoding, $file);
    }

    /** @param bool $isPlain whether to count the plain files or all the others */
    public function bytesRead(bool $isPlain): int
    {
        $bytes = 0;

        foreach ($this->all as $input) {
            $bytes += $input->isPlainFile() === $isPlain ? $input->bytesRead() : 0;
        }

        return $bytes;
    }

    /** @param ?FileVersion $listed what a local file must still be when it is first opened */
    public function of(string $path, ?FileVersion $listed = null): Input
    {
        $input = $this->known($path, $listed);
        unset($this->open[$path]);
        $this->open[$path] = $input;

        if (count($this->open) > self::MOST_OPEN) {
            array_shift($this->open)?->close();
        }

        return $input;
    }

    /**
     * Has workers unpack the first of these files, for as long as they are local archives.
     *
     * @param list<array{string, ?FileVersion}> $files as of() takes them, in the order of reading
     */
    public function readAhead(array $files, Resources $resources): void
    {
        try {
            foreach ($files as $place => [$path, $listed]) {
                $input = $this->known($path, $listed);

                if (!$input instanceof StreamInput || !$input->readAhead($resources, $place)) {
                    return;
                }
            }
        } catch (StreamException|FilesystemException) {
            // The file fails again in its turn, after the rows before it.
            return;
        }
    }

    private function known(string $path, ?FileVersion $listed): Input
    {
        return $this->all[$path] ??= self::open($this->source->at($path), $this->encoding, $listed);
    }
}
