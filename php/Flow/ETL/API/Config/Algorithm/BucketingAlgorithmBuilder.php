<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

/** `hash_group_by()` or `hash_repartition()`. */
interface BucketingAlgorithmBuilder extends AlgorithmBuilder {}
