<?xml version="1.0" encoding="UTF-8"?>
<!-- Adds one program, with its own class path, to target/dist. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>dist</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${lakeferry.root}/packaging/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>${lakeferry.root}/packaging/find-java.sh</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${lakeferry.root}/LICENSE</source>
    </file>
    <file>
      <source>${project.build.directory}/${project.build.finalName}.jar</source>
      <outputDirectory>lib/${project.artifactId}</outputDirectory>
      <destName>${project.artifactId}.jar</destName>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib/${project.artifactId}</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
    </dependencySet>
  </dependencySets>
</assembly>
