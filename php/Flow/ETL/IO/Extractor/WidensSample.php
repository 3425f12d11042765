<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Inference\SchemaInferenceBuilder;

/**
 * For a file source that takes its types from a sample, and from a wider one if that falls short.
 *
 * @internal
 * @require-extends FileExtractor
 */
trait WidensSample
{
    private ?SchemaInference $inference = null;

    private bool $isWidened = false;

    public function inferSchema(SchemaInferenceBuilder $builder): static
    {
        $this->inference = $builder->build();

        return $this;
    }

    /** @internal */
    public function widened(): ?static
    {
        if (!$this->mayWiden()) {
            return null;
        }

        $copy = clone $this;
        $copy->inference = $this->inference()->widened();
        $copy->isWidened = true;

        // An open source remembers its columns, which the copy must find anew.
        return $this->opened() === $this ? $copy->open($this->backend(), $this->resources()) : $copy;
    }

    /** False while its options give it fixed columns. */
    protected function infersTypes(): bool
    {
        return true;
    }

    /** @internal */
    abstract public function hasRejects(): bool;

    private function inference(): SchemaInference
    {
        return $this->inference ?? new SchemaInference();
    }

    private function mayWiden(): bool
    {
        return $this->infersTypes() && !$this->isWidened && $this->declaredSchema() === null && !$this->hasRejects();
    }
}
