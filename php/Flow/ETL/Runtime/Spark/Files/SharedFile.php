<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;

/**
 * A file in a directory that the cluster is to see under the same path.
 *
 * @internal
 */
final readonly class SharedFile
{
    public const ELSEWHERE = 'only files in a directory that the cluster shares are sent, not those of an object store or another filesystem';

    /** Hadoop's usual filesystem keeps checksums beside files. Ours would leave them stale, and a colon breaks them. */
    public const OPTIONS = [
        'fs.file.impl' => 'org.apache.hadoop.fs.RawLocalFileSystem',
        'fs.file.impl.disable.cache' => 'true',
    ];

    /** What Java escapes in the path of a URI. */
    private const ESCAPED = '~[\x00-\x20"#%<>?\[\\\\\]^`{|}\x7F-\x{9F}\p{Z}]~u';

    private function __construct(
        public SourceFile $listed,
        public NativeFile $native,
        public int $size,
        private int $modified,
    ) {}

    /** @throws Unsendable */
    public static function of(SourceFile $file, ?NativeFile $native): self
    {
        /** @var ?array{size: int, modified: int} $version */
        $version = $native?->details['version'] ?? null;

        return match (true) {
            $native === null => throw new Unsendable('a file is empty, or laid out as only the PHP reader knows'),
            $native->text?->isPlainFile() === false => throw new Unsendable(
                'a file is packed, has another encoding than UTF-8, or is not on a disk',
            ),
            $version === null => throw new Unsendable(self::ELSEWHERE),
            !mb_check_encoding($file->path, 'UTF-8') => throw new Unsendable('a path is not valid UTF-8'),
            preg_match('~/[_.][^/]*$|\._COPYING_$~D', $file->path) === 1 => throw new Unsendable(
                'Spark passes over a file whose name starts with "_" or "."',
            ),
            default => new self($file, $native, $version['size'], $version['modified']),
        };
    }

    /** As `_metadata.file_path` spells it. */
    public function uri(): string
    {
        return 'file:' . (string) preg_replace_callback(
            self::ESCAPED,
            static fn(array $found): string => rawurlencode($found[0]),
            $this->listed->path,
        );
    }

    /** Equal on the cluster if it sees the same file. */
    public function identity(): string
    {
        return "{$this->uri()} {$this->size} {$this->modified}";
    }
}
